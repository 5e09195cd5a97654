import assert from "node:assert/strict";
import { test } from "node:test";
import { totp, totpStep } from "../support/accounts.mjs";
import { startCurtoWithProvider } from "../support/servers/oidc.mjs";
import {
  answerDialog,
  assertCodes,
  assertNote,
  assertSound,
  button,
  clipboard,
  copyable,
  field,
  fillIn,
  newPage,
  pickFromMenu,
  row,
  see,
} from "./browser.mjs";
import { OPERATOR, startFresh } from "./fresh.mjs";
import { logIn, startLoggedIn } from "./logins.mjs";

test("the set-up link leads to a copied short link, by keyboard alone", async (t) => {
  const page = await newPage(t);
  const { server, admin, token } = await startFresh(t);
  await page.goto(admin);
  await page.getByText("Nobody has an account yet").waitFor();
  await assertSound(page);

  await page.goto(`${admin}/setup#${token}`);
  await assertSound(page);
  for (const text of [OPERATOR.name, OPERATOR.email]) {
    await page.keyboard.insertText(text);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.type("short\n");
  await assertNote(page.locator("[aria-invalid=true]:focus"), /10/);
  await page.keyboard.type(" but now long\n");
  await see(page, "No links yet");
  assert.equal(page.url(), `${admin}/`);
  await assertSound(page);

  await page.keyboard.type("example.com/first\n");
  await see(page, "Copied");
  assert.equal(await server.follow(new URL(await clipboard(page)).pathname), "https://example.com/first");
});

test("a login asks for the second step, comes back to the view that was asked for, and turns that step off", async (t) => {
  const { page, admin } = await startLoggedIn(t);
  await page.goto(`${admin}/settings/account`);
  await button(page, "Turn on").click();
  await answerDialog(page, { Password: OPERATOR.password }, "Continue");
  const secret = await copyable(page, "Or type in this key");
  await assertSound(page);
  await answerDialog(page, { Code: totp(secret, totpStep()) }, "Turn on");
  const [recoveryCode, otherCode] = (await copyable(page, "Each works once")).split("\n");
  await button(page, "Done").click();
  await pickFromMenu(page, "Log out", OPERATOR.name);
  await button(page, "Log in").waitFor();

  await page.goto(`${admin}/settings/keys`);
  await logIn(page, { ...OPERATOR, password: "not the password" });
  await assertNote(field(page, "Password"), /wrong/);
  assert.equal(await field(page, "Email").inputValue(), OPERATOR.email);
  await logIn(page, OPERATOR);
  await fillIn(page, { Code: recoveryCode });
  await page.keyboard.press("Enter");
  await button(page, "New key").waitFor();

  await page.goto(`${admin}/settings/account`);
  await button(page, "Turn off").click();
  await answerDialog(page, { Password: OPERATOR.password, Code: otherCode }, "Turn off");
  await button(page, "Turn on").waitFor();

  await page.context().clearCookies();
  await page.getByRole("link", { name: "Overview" }).click();
  await button(page, "Log in").waitFor();
});

test("an operator adds, promotes, resets and removes a user", async (t) => {
  const { page, admin, server } = await startLoggedIn(t);
  const email = "guest@example.org";
  const logInWith = (password) =>
    server.request("POST", "/v1/auth/login", {
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ email, password }),
    });
  const dialogCloses = () => page.getByRole("dialog").waitFor({ state: "hidden" });
  await page.goto(`${admin}/settings/users`);
  await button(page, "Add user").click();
  await answerDialog(page, { Name: "Guest", Email: email, Password: OPERATOR.password }, "Add");
  await pickFromMenu(row(page, email), "Make operator");
  await see(row(page, email), "Operator");

  await pickFromMenu(row(page, email), "Reset password");
  await answerDialog(page, { "New password": "another long password" }, "Save");
  await dialogCloses();
  assert.equal((await logInWith(OPERATOR.password)).status, 401);
  assert.equal((await logInWith("another long password")).status, 200);

  await pickFromMenu(row(page, email), "Remove");
  await answerDialog(page, {}, "Remove");
  await row(page, email).waitFor({ state: "detached" });
  assert.equal((await logInWith("another long password")).status, 401);
});

test("an invitation works once, and a role decides what is offered", async (t) => {
  const { page, admin, api } = await startLoggedIn(t);
  await api.create({ custom_alias: "team" });
  await page.goto(`${admin}/settings/members`);
  await button(page, "Invite someone").click();
  await field(page, "Role").selectOption("Viewer");
  await button(page, "Create invitation").click();
  const invitation = await copyable(page, "An invitation is a link");

  const guest = await newPage(t);
  await guest.goto(invitation);
  await see(guest, "You are invited with the role Viewer.");
  await assertSound(guest);
  await fillIn(guest, { Name: "Guest", Email: "guest@example.org", Password: OPERATOR.password });
  await button(guest, "Create account").click();
  await assertCodes(guest, ["team"]);
  assert.equal(await button(guest, "Shorten").count(), 0);
  await guest.goto(invitation);
  await see(guest, "This invitation no longer works");

  await page.reload();
  await field(page, "Role of Guest").selectOption("Editor");
  await see(page, "Saved.");
  await guest.goto(admin);
  await button(guest, "Shorten").waitFor();

  await pickFromMenu(row(page, "Guest"), "Remove");
  await answerDialog(page, {}, "Remove");
  await row(page, "Guest").waitFor({ state: "detached" });
  await guest.reload();
  await see(guest, "You are in no workspace");
});

test("workspaces are made, kept apart, limited and erased", async (t) => {
  const { page, admin, api } = await startLoggedIn(t);
  await api.create({ custom_alias: "first" });
  await page.goto(admin);
  await pickFromMenu(page, "New workspace", "default");
  await answerDialog(page, { Name: "Second" }, "Create");
  await see(page, "No links yet");

  await page.goto(`${admin}/settings/workspaces`);
  await pickFromMenu(row(page, "Second"), "Quotas");
  await answerDialog(page, { Links: "1234" }, "Save");
  await page.getByRole("link", { name: "General" }).click();
  await see(page, "1,234");
  await button(page, "Erase").click();
  await answerDialog(page, { "Type “Second” to confirm": "second" }, "Erase");
  await see(page, "That is not the workspace's name.");
  await answerDialog(page, { "Type “Second” to confirm": "Second" }, "Erase");
  await assertCodes(page, ["first"]);
});

test("an invited person joins through the OpenID provider, and logs in there again", async (t) => {
  const page = await newPage(t);
  const { provider, server, install } = await startCurtoWithProvider(t);
  provider.accounts.guest = { name: "Guest", email: "guest@example.org" };
  const api = server.api(await install.key());
  await api.create({ custom_alias: "team" });
  await page.goto((await api.expect(201, "POST", "/v1/invitations", { role: "editor" })).url);
  await button(page, "Continue with single sign-on").click();
  await page.getByRole("textbox", { name: "Account" }).fill("guest");
  await button(page, "Sign in").click();
  await assertCodes(page, ["team"]);

  await pickFromMenu(page, "Log out", "Guest");
  await button(page, "Continue with single sign-on").click();
  await assertCodes(page, ["team"]);
});

test("with sign-up open, a newcomer makes an account, changes its password and logs in with that", async (t) => {
  const { admin } = await startLoggedIn(t, { settings: { "accounts.signup": true } });
  const newcomer = { email: "newcomer@example.org", password: "the first long password" };
  const changed = "the second long password";
  const page = await newPage(t);
  await page.goto(`${admin}/`);
  await page.getByRole("link", { name: "Create account" }).click();
  await fillIn(page, { Name: "Newcomer", Email: newcomer.email, Password: newcomer.password });
  await assertSound(page);
  await button(page, "Create account").click();
  await see(page, "Newcomer");

  await page.goto(`${admin}/settings/account`);
  await button(page, "Change password").click();
  await answerDialog(page, { "Current password": newcomer.password, "New password": changed }, "Save");
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  await page.context().clearCookies();
  await page.reload();
  await logIn(page, { ...newcomer, password: changed });
  await see(page, "Newcomer");
});
