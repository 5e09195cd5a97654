// Pages, and the steps and checks that the tests in this folder share.
import assert from "node:assert/strict";
import { after } from "node:test";
import axe from "axe-core";
import { BROWSER, eventually } from "../support/curto.mjs";
import { launchChromium, PLAIN_HOST } from "./chromium.mjs";

export const PHONE = { width: 390, height: 844 };

const browser = await launchChromium();
after(() => browser.close());

/** A page in a new profile. The test fails if a script throws, the policy is broken or another host is asked. */
export async function newPage(t, options = {}) {
  const context = await browser.newContext({
    locale: "en-GB",
    timezoneId: "America/Sao_Paulo",
    userAgent: BROWSER,
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  context.setDefaultTimeout(30_000);
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().stack));
  context.on(
    "console",
    (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  context.on("request", (request) => {
    if (!["127.0.0.1", PLAIN_HOST, ""].includes(new URL(request.url()).hostname)) faults.push(request.url());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context.newPage();
}

export const field = (scope, label) =>
  scope.getByLabel(label, { exact: true }).and(scope.locator("input, select, textarea"));
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const see = (scope, text) => scope.getByText(text, { exact: true }).first().waitFor();
export const row = (page, text) => page.getByRole("listitem").filter({ hasText: text });
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

export async function fillIn(scope, values) {
  for (const [label, value] of Object.entries(values)) await field(scope, label).fill(value);
}

/** Fills in the open dialog and presses one of its buttons. */
export async function answerDialog(page, values, action) {
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(values)) await dialog.getByLabel(label, { exact: true }).fill(value);
  await button(dialog, action).click();
}

export async function pickFromMenu(scope, item, menu = "More actions") {
  await button(scope, menu).click();
  await scope.getByRole("menuitem", { name: item, exact: true }).click();
}

/** The text that a Copy button under this caption would copy. */
export const copyable = (page, caption) => page.getByRole("figure", { name: caption }).locator("code").textContent();

/** The error or hint that a screen reader gives with the field. */
export function assertNote(control, pattern) {
  const read = (input) => document.getElementById(input.getAttribute("aria-describedby")).textContent;
  return eventually(async () => assert.match(await control.evaluate(read), pattern));
}

export function assertCodes(page, codes) {
  return eventually(async () =>
    assert.deepEqual(await page.locator(".link-row .short-url bdi").allTextContents(), codes),
  );
}

export const settled = (page) =>
  page.waitForFunction(() => document.querySelector("h1") && !document.querySelector(".skeleton, [aria-busy=true]"));

/** Fails if axe finds a serious violation, or anything is wider than the window. */
export async function assertSound(page) {
  await settled(page);
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"], preload: false }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`),
    [],
    page.url(),
  );
  await assertFits(page);
}

export async function assertFits(page) {
  const boxes = page.locator("html, dialog[open]");
  const excess = await boxes.evaluateAll((all) => Math.max(...all.map((box) => box.scrollWidth - box.clientWidth)));
  assert.equal(excess, 0, `${page.url()} scrolls sideways`);
}
