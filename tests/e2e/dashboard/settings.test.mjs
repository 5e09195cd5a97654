import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { Webhook } from "standardwebhooks";
import { eventually } from "../support/curto.mjs";
import { startDns } from "../support/servers/dns.mjs";
import { answerWith, startSite } from "../support/site.mjs";
import {
  answerDialog,
  assertCodes,
  assertNote,
  assertSound,
  button,
  copyable,
  field,
  fillIn,
  PHONE,
  pickFromMenu,
  row,
  see,
} from "./browser.mjs";
import { startLoggedIn } from "./logins.mjs";

test("a domain shows its DNS record, and takes links once that is found", async (t) => {
  const dns = await startDns(t);
  const { page, admin, server, install } = await startLoggedIn(t, { settings: { "domains.resolver": dns.address } });
  // An operator's own domain would need no proof.
  const editor = server.api(await install.key({ workspace: "default", role: "editor" }));
  await editor.expect(201, "POST", "/v1/domains", { name: "go.example.org" });
  await page.goto(`${admin}/settings/domains`);
  await see(page, "Waiting for DNS");
  await button(page, "Check now").click();
  await page.getByText("Checked").waitFor();
  await assertSound(page);
  await dns.addText(await copyable(page, "Name"), await copyable(page, "Value"));
  await eventually(() => editor.expect(200, "POST", "/v1/domains/go.example.org/verify", {}));
  await see(row(page, "go.example.org"), "Active");

  await button(page, "Add domain").click();
  await answerDialog(page, { Domain: "to.example.org" }, "Add");
  await pickFromMenu(row(page, "to.example.org"), "Edit");
  await answerDialog(page, { "Where the bare domain leads": "example.com/home" }, "Save");
  await see(page, "Root: example.com/home");

  await page.goto(admin);
  await button(page, "Alias").click();
  await page.locator("form").getByLabel("Domain").selectOption("go.example.org");
  await fillIn(page, { Alias: "there", Destination: "example.com/there" });
  await page.keyboard.press("Enter");
  await assertCodes(page, ["there"]);
  assert.equal(await server.follow("/there", { host: "go.example.org" }), "https://example.com/there");
  assert.equal(await server.follow("/admin/", { host: "go.example.org" }), 404);
});

test("a key is shown once, with a curl line that works until it is revoked", async (t) => {
  const { page, admin } = await startLoggedIn(t);
  await page.goto(`${admin}/settings/keys`);
  await button(page, "New key").click();
  await answerDialog(page, { Name: "Deploys" }, "Create");
  const [key, line] = [await copyable(page, "Key"), await copyable(page, "Try it")];
  const curl = async () =>
    JSON.parse((await promisify(execFile)("sh", ["-c", line], { env: { PATH: process.env.PATH } })).stdout);
  assert.equal((await curl()).long_url, "https://example.com/");
  await assertSound(page);
  await button(page, "Done").click();
  await button(row(page, "Deploys"), "Revoke").click();
  assert.ok(!(await page.content()).includes(key));
  await answerDialog(page, {}, "Revoke");
  await eventually(async () => assert.equal((await curl()).status, 401));
});

test("a webhook's failed delivery is tried again, and its secret is replaced", async (t) => {
  const site = await startSite(t, answerWith(500));
  const { page, admin } = await startLoggedIn(t, { settings: { "fetch.allow": "127.0.0.1" } });
  await page.goto(`${admin}/settings/webhooks`);
  await button(page, "Add webhook").click();
  await answerDialog(page, { URL: site.url }, "Add");
  const secret = await copyable(page, "Standard Webhooks");
  await button(page, "Done").click();
  await pickFromMenu(row(page, site.url), "New secret");
  await answerDialog(page, {}, "Continue");
  const newSecret = await copyable(page, "Standard Webhooks");
  assert.notEqual(newSecret, secret);
  await button(page, "Done").click();

  await button(page, "Deliveries").click();
  await button(page, "Send a test").click();
  await page.getByRole("dialog").getByText("Failed", { exact: true }).click();
  await page.getByText("HTTP 500").first().waitFor();
  await assertSound(page);
  site.answer = answerWith(200);
  await button(page, "Try again").click();
  await see(page, "Delivered");
  await page.getByText("HTTP 200").waitFor();
  const [, { body, headers }] = site.requests;
  for (const key of [secret, newSecret]) assert.equal(new Webhook(key).verify(body, headers).type, "ping");
});

test("the alias policy holds, a tag is renamed, and the audit log has both", async (t) => {
  const { page, admin, api } = await startLoggedIn(t);
  const { code } = await api.create({ tags: ["draft"] });
  await page.goto(`${admin}/settings/aliases`);
  await fillIn(page, { Pattern: "(", "Reserved words": "ours, theirs" });
  await button(page, "Save").click();
  await assertNote(page.locator("[name=pattern][aria-invalid=true]"), /./);
  await fillIn(page, { Pattern: "[a-z]+" });
  await button(page, "Save").click();
  await see(page, "Saved.");
  assert.equal((await api.post("/v1/links", { long_url: "example.com", custom_alias: "theirs" })).status, 422);

  await page.getByRole("link", { name: "Tags" }).click();
  await pickFromMenu(row(page, "draft"), "Rename");
  await answerDialog(page, { Name: "final" }, "Save");
  await see(page, "final");
  assert.deepEqual((await api.link(code)).tags, ["final"]);

  await page.getByRole("link", { name: "Audit log" }).click();
  await page.getByText("Link edited").click();
  await see(page, '["final"]');
  await page.getByText("Policy edited").click();
  await see(page, "[a-z]+");
});

test("the bookmarklet fills the form, and makes nothing by itself", async (t) => {
  const site = await startSite(t, (response) =>
    response.setHeader("content-type", "text/html").end("<title>News & more</title>"),
  );
  const { page, admin, api } = await startLoggedIn(t);
  await page.goto(`${admin}/settings/bookmarklet`);
  const script = await page.getByRole("link", { name: "Shorten" }).getAttribute("href");
  await page.goto(`${site.url}/story?a=1&b=2`);
  const [opened] = await Promise.all([
    page.context().waitForEvent("page"),
    page.evaluate(script.replace("javascript:", "")),
  ]);
  assert.equal(await field(opened, "Destination").inputValue(), `${site.url}/story?a=1&b=2`);
  assert.equal(await field(opened, "Title").inputValue(), "News & more");
  assert.deepEqual(await api.list(), []);
});

test("every screen of the settings is sound on a phone, and the reference has every call", async (t) => {
  const { page, admin, api } = await startLoggedIn(t, { viewport: PHONE, colorScheme: "dark" });
  await page.goto(`${admin}/settings`);
  const screens = page.getByRole("navigation", { name: "Settings" }).getByRole("link");
  await screens.first().waitFor();
  for (const screen of await screens.all()) {
    await screen.click();
    await page.getByRole("heading", { level: 1, name: await screen.textContent() }).waitFor();
    await assertSound(page);
    assert.equal(await page.getByRole("alert").count(), 0);
  }

  await page.getByRole("link", { name: "API reference" }).click();
  await page.locator("summary").first().click();
  await see(page, "custom_alias");
  const { paths } = await api.expect(200, "GET", "/v1/openapi.json");
  const calls = Object.values(paths)
    .flatMap(Object.values)
    .filter((operation) => operation.responses);
  assert.equal(await page.locator("summary").count(), calls.length);
});
