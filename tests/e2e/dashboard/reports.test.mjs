import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { eventually } from "../support/curto.mjs";
import { answerDialog, assertFits, assertSound, button, PHONE, pickFromMenu, row, see, settled } from "./browser.mjs";
import { startLoggedIn } from "./logins.mjs";

const card = (page, name) => page.getByRole("region", { name, exact: true });

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
  return readFile(await file.path(), "latin1");
}

test("a link's page counts clicks as they come, and the overview ranks it", async (t) => {
  const { page, admin, api, server } = await startLoggedIn(t);
  const rules = [{ query: ["app"], destinations: [{ long_url: "https://example.com/app" }] }];
  await api.create({ custom_alias: "spring/sale", rules });
  await api.edit("spring/sale", { long_url: "https://example.com/second" });
  await page.goto(admin);
  await page.getByRole("link", { name: "spring/sale" }).click();
  await see(page, "No clicks in this period");

  // Only named in a header, as a proxy would: nothing is sent to this address.
  const visitor = { "x-forwarded-for": "200.160.2.3", referer: "https://news.example.org/story" };
  for (const query of ["", "", "?app"]) await server.visit(`/spring/sale${query}`, visitor);
  await server.visit("/spring/sale", { "user-agent": "Googlebot/2.1" });
  await eventually(async () => assert.deepEqual(await page.locator(".totals b").allTextContents(), ["3", "1", "1"]));
  const bars = (name) => card(page, name).getByRole("listitem").allTextContents();
  assert.deepEqual(await bars("Countries"), ["Brazil3100%"]);
  assert.deepEqual(await bars("Referrers"), ["news.example.org3100%"]);
  assert.deepEqual(await bars("Devices"), ["Desktop3100%"]);
  assert.deepEqual(await bars("Variants"), ["example.com/second267%", "example.com/app133%"]);
  await page.locator(".world-map title", { hasText: "Brazil: 3" }).waitFor({ state: "attached" });
  assert.equal(await page.getByRole("link", { name: "DB-IP" }).getAttribute("href"), "https://db-ip.com");
  assert.deepEqual(await card(page, "History").locator("li p").allTextContents(), [
    "example.com/second",
    "example.com",
  ]);
  await assertSound(page);

  const chart = page.getByRole("slider");
  await chart.press("ArrowLeft");
  await eventually(async () => assert.equal(await chart.getAttribute("aria-valuenow"), "28"));
  assert.match(await download(page, "PNG"), /^.PNG/);
  assert.match(await download(page, "SVG"), /<svg/);
  assert.match(await download(page, "CSV"), /news\.example\.org/);

  await pickFromMenu(page, "Last hour", "Last 30 days");
  await eventually(async () => assert.equal(await chart.getAttribute("aria-valuemax"), "59"));
  await pickFromMenu(page, "Choose days…", "Last hour");
  await answerDialog(page, { "First day": "2020-01-01", "Last day": "2020-01-31" }, "Apply");
  await see(page, "No clicks in this period");
  assert.match(page.url(), /from=2020-01-01&to=2020-01-31/);

  await page.getByRole("link", { name: "Overview" }).click();
  await see(card(page, "Top links"), "3 clicks");
  await assertSound(page);
});

test("markup, emoji, right-to-left and very long text stay text, and fit a phone", async (t) => {
  const { page, admin, api, server } = await startLoggedIn(t, { viewport: PHONE, colorScheme: "dark" });
  const markup = `<img src=x onerror=alert(1)>"'`;
  const long_url = `https://example.com/${"w".repeat(16_000)}`;
  const links = [
    await api.create({ long_url, custom_alias: "w".repeat(255), title: "W".repeat(1024), tags: ["w".repeat(100)] }),
    await api.create({ custom_alias: "مرحبا/🎉", title: "\u202eשלום עולם 🎉", tags: ["تخفيضات", "🎉"] }),
    await api.create({ custom_alias: "markup", title: markup, tags: [markup] }),
  ];
  const referer = `https://${`${"w".repeat(60)}.`.repeat(3)}example.org/<b>`;
  for (const { short_url } of links) await server.visit(new URL(short_url).pathname, { referer });
  await eventually(async () => assert.equal((await api.stats()).clicks, 3));

  const views = ["/", "/overview", "/settings/tags", "/settings/audit"];
  for (const view of [...views, ...links.map(({ code }) => `/link?${new URLSearchParams({ code })}`)]) {
    await page.goto(admin + view);
    await settled(page);
    for (const summary of await page.locator("summary").all()) await summary.click();
    await assertFits(page);
    assert.ok(await page.evaluate(() => document.documentElement.scrollHeight < 4000), `${view} has grown tall`);
    assert.equal(await page.locator("img[src=x]").count(), 0);
  }
  await see(page, markup);
  await assertSound(page);

  await page.goto(admin);
  await assertSound(page);
  await pickFromMenu(row(page, "WWW"), "Edit");
  await button(page, "Save").waitFor();
  await assertFits(page);
});
