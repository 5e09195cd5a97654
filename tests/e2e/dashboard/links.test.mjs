import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../support/curto.mjs";
import { answerWith, startSite } from "../support/site.mjs";
import {
  answerDialog,
  assertCodes,
  assertNote,
  assertSound,
  button,
  field,
  fillIn,
  pickFromMenu,
  row,
  see,
} from "./browser.mjs";
import { startLoggedIn } from "./logins.mjs";

test("every option reaches the link, and an error stays at its field", async (t) => {
  const { page, admin, api } = await startLoggedIn(t);
  await api.create({ custom_alias: "taken" });
  await page.goto(admin);
  for (const group of [
    "Alias",
    "Title and tags",
    "UTM",
    "Schedule",
    "Password and limit",
    "Rules and A/B",
    "Redirect",
  ]) {
    await button(page, group).click();
  }
  await fillIn(page, { Destination: "ftp://example.com/", Alias: "taken" });
  await assertNote(field(page, "Alias"), /taken|in use/);
  await fillIn(page, { Alias: "sale" });
  await assertNote(field(page, "Alias"), /Available/);
  await fillIn(page, {
    Title: "Sale",
    Tags: "one, two",
    Source: "news letter",
    Password: "secret",
    "Click limit": "5",
  });
  await fillIn(page, { Starts: "2090-01-01T09:00", Expires: "2090-02-01T21:30" });
  await field(page, "Type").selectOption("307");
  await button(page, "Add an A/B split").click();
  await field(page, "Send to").nth(0).fill("https://example.com/a");
  await field(page, "Send to").nth(1).fill("https://example.com/b");
  await page.getByLabel("Weight").nth(1).fill("3");
  await button(page, "Add a rule").click();
  await field(page, "iOS").check();
  await fillIn(page, { Countries: "br, pt" });
  await field(page, "Send to").nth(0).fill("https://example.com/app");

  await button(page, "Shorten").click();
  await assertNote(field(page, "Destination"), /http/);
  await assertSound(page);
  await fillIn(page, { Destination: "https://example.com/?a=b%20c&utm_source=old#top" });
  await page.keyboard.press("Enter");
  await assertCodes(page, ["sale", "taken"]);

  const { long_url, title, tags, starts_at, expires_at, has_password, max_clicks, redirect_type, rules } =
    await api.link("sale");
  assert.equal(long_url, "https://example.com/?a=b%20c&utm_source=news%20letter#top");
  assert.deepEqual([title, tags, has_password, max_clicks, redirect_type], ["Sale", ["one", "two"], true, 5, 307]);
  assert.deepEqual([starts_at, expires_at].map(Date.parse), ["2090-01-01T12:00Z", "2090-02-02T00:30Z"].map(Date.parse));
  assert.deepEqual([rules[0].devices, rules[0].countries], [["ios"], ["BR", "PT"]]);
  assert.deepEqual(
    rules[1].destinations.map(({ weight }) => weight),
    [1, 3],
  );
});

test("an edit sends only what was changed", async (t) => {
  const { page, admin, api } = await startLoggedIn(t);
  const before = await api.create({ custom_alias: "old", password: "secret", expires_at: "2090-01-01T00:00:42Z" });
  await page.goto(admin);
  await pickFromMenu(row(page, "/old"), "Edit");
  await assertSound(page);
  await api.edit("old", { title: "From elsewhere" });
  await answerDialog(page, { Alias: "new" }, "Save");
  await assertCodes(page, ["new"]);
  const { title, has_password, expires_at } = await api.link("new");
  assert.deepEqual([title, has_password, expires_at], ["From elsewhere", true, before.expires_at]);
});

test("filters live in the address, and a long list comes a page at a time", async (t) => {
  const { page, admin, api } = await startLoggedIn(t);
  await api.create({ custom_alias: "apple", tags: ["fruit"] });
  await api.create({ custom_alias: "pear", tags: ["fruit"] });
  await api.bulk(Array.from({ length: 50 }, () => ({ long_url: "https://example.org/" })));
  await page.goto(admin);
  await button(page, "Show more").click();
  await eventually(async () => assert.equal(await page.locator(".link-row").count(), 52));

  await field(page, "Tag").selectOption("fruit");
  await assertCodes(page, ["pear", "apple"]);
  await field(page, "Order").selectOption("Oldest");
  await assertCodes(page, ["apple", "pear"]);
  await page.getByRole("main").press("/");
  await page.keyboard.type("pear");
  await assertCodes(page, ["pear"]);
  await page.reload();
  await assertCodes(page, ["pear"]);
  await page.goBack();
  await assertCodes(page, ["apple", "pear"]);
  await field(page, "Mine").check();
  await see(page, "Nothing matches");
});

test("many links are changed at once, and a disable or a delete is undone", async (t) => {
  const { page, admin, api, server } = await startLoggedIn(t);
  for (const custom_alias of ["one", "two", "three"]) await api.create({ custom_alias });
  const statuses = async () => (await api.list()).map(({ status }) => status);
  await page.goto(admin);

  await pickFromMenu(row(page, "/two"), "Disable");
  await see(page, "Link disabled.");
  assert.equal(await server.follow("/two"), 404);
  await page.keyboard.press("Control+z");
  await see(page, "Link restored.");
  assert.equal(await server.follow("/two"), "https://example.com/");

  await pickFromMenu(row(page, "/two"), "Disable");
  await see(row(page, "/two"), "Disabled");
  await field(page, "Select three").click();
  await field(page, "Select one").click({ modifiers: ["Shift"] });
  await see(page, "3 selected");
  await assertSound(page);
  await button(page, "Delete").click();
  await assertCodes(page, []);
  assert.deepEqual(await statuses(), []);
  await button(page, "Undo").click();
  await assertCodes(page, ["three", "two", "one"]);
  assert.deepEqual(await statuses(), ["active", "disabled", "active"]);

  await page.getByRole("main").focus();
  await page.keyboard.type("jjx");
  await see(page, "1 selected");
  await page.keyboard.press("a");
  assert.ok(await field(page, "Select two").isChecked());
  await button(page, "Enable").and(page.locator(":focus")).waitFor();
  await button(page, "Select all").click();
  await pickFromMenu(page.getByRole("region", { name: "Selection" }), "Add tags");
  await answerDialog(page, { Tags: "kept" }, "Apply");
  await see(page, "3 links changed.");
  assert.equal((await api.list({ tag: "kept" })).length, 3);
});

test("a selection gets an expiry, and moves to another domain", async (t) => {
  const { page, admin, api, server } = await startLoggedIn(t);
  await api.expect(201, "POST", "/v1/domains", { name: "go.example.org" });
  await api.create({ custom_alias: "one" });
  await page.goto(admin);
  async function withSelection(action) {
    await field(page, "Select one").check();
    await pickFromMenu(page.getByRole("region", { name: "Selection" }), action);
  }

  await withSelection("Set expiry");
  await page.getByRole("dialog").locator("[name=expires_at]").fill("2090-01-01T09:00");
  await answerDialog(page, {}, "Apply");
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  assert.equal(Date.parse((await api.link("one")).expires_at), Date.parse("2090-01-01T12:00Z"));

  await withSelection("Move to a domain");
  await field(page.getByRole("dialog"), "Domain").selectOption("go.example.org");
  await answerDialog(page, {}, "Apply");
  await row(page, "go.example.org/one").waitFor();
  await assertCodes(page, ["one"]);
  assert.equal(await server.follow("/one", { host: "go.example.org" }), "https://example.com/");
});

test("a title is fetched on request, or the field says why not", async (t) => {
  const site = await startSite(t, answerWith(404));
  const { page, admin } = await startLoggedIn(t, { settings: { "fetch.allow": "127.0.0.1" } });
  await page.goto(admin);
  await fillIn(page, { Destination: site.url });
  await button(page, "Title and tags").click();
  await button(page, "Get it from the page").click();
  await assertNote(field(page, "Title"), /404/);
  site.answer = (response) => response.setHeader("content-type", "text/html").end("<title>Tea &amp; cake</title>");
  await button(page, "Get it from the page").click();
  await eventually(async () => assert.equal(await field(page, "Title").inputValue(), "Tea & cake"));
  assert.equal(site.requests.length, 2);
});

test("a view that cannot load says so, and tries again", async (t) => {
  const { page, admin, api } = await startLoggedIn(t);
  await api.create({ custom_alias: "there" });
  // Or the list would reload by itself.
  await page.addInitScript(() => Object.defineProperty(document, "hidden", { value: true }));
  await page.route("**/v1/links", (route) => route.abort());
  await page.goto(admin);
  await page.getByRole("alert").getByText("cannot be reached").waitFor();
  await fillIn(page, { Destination: "example.com/kept" });
  await page.keyboard.press("Enter");
  await page.locator("form").getByText("cannot be reached").waitFor();
  assert.equal(await field(page, "Destination").inputValue(), "example.com/kept");

  await page.unrouteAll();
  await button(page, "Try again").click();
  await assertCodes(page, ["there"]);
});
