// Times the dashboard's views in Chromium, on the release build, from the action to the frame that shows the result.
// Usage: node bench/dashboard.mjs [LINKS]    Prints the median and the worst of each, in milliseconds.
import assert from "node:assert/strict";
import { launchChromium } from "../tests/e2e/dashboard/chromium.mjs";
import { OPERATOR, startFresh } from "../tests/e2e/dashboard/fresh.mjs";
import { eventually, inParallel } from "../tests/e2e/support/curto.mjs";

const LINKS = Number(process.argv[2] ?? 1_000_000);
const ROUNDS = 7;

async function seed(server, key) {
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  const toLink = (n) => ({
    long_url: `https://example.com/articles/${n}`,
    title: `Article n${n}x`,
    tags: [`topic${n % 50}`],
  });
  let next = 0;
  await inParallel(2, async () => {
    while (next < LINKS) {
      const items = Array.from({ length: 1000 }, () => toLink(next++));
      const reply = await server.request("POST", "/v1/links/bulk", { headers, body: JSON.stringify({ items }) });
      if (reply.status !== 200) throw new Error(reply.text);
    }
  });
  const { code } = await server.api(key).create();
  for (let click = 0; click < 1000; click++) await server.visit(`/${code}`);
  // Without clicks, the page would have no chart to wait for.
  await eventually(async () => assert.equal((await server.api(key).stats(code)).clicks, 1000));
  return code;
}

// Runs in the page. Gives the time of the first frame in which the element is there and has the text.
function installStopwatch() {
  window.shown = (selector, text = "") =>
    new Promise((resolve) => {
      const check = () => {
        if (!document.querySelector(selector)?.textContent.includes(text)) return requestAnimationFrame(check);
        setTimeout(() => resolve(performance.now()));
      };
      check();
    });
  window.loaded = window.shown(location.search ? ".chart canvas" : ".link-row");
}

async function timeSearch([query, expected]) {
  const input = document.querySelector("[type=search]");
  const start = performance.now();
  input.value = query;
  input.dispatchEvent(new Event("input"));
  return (await window.shown(".rows[aria-busy=false]", expected)) - start;
}

async function timeClick([link, result]) {
  const start = performance.now();
  document.querySelector(link).click();
  return (await window.shown(result)) - start;
}

const cleanups = [];
const browser = await launchChromium();
try {
  const { install, server, admin, token } = await startFresh({ after: (cleanup) => cleanups.push(cleanup) });
  const page = await browser.newPage();
  await page.request.post(`${server.origin}/v1/auth/setup`, { data: { ...OPERATOR, token } });
  const code = await seed(server, await install.key());
  await page.addInitScript(installStopwatch);

  const times = {};
  const record = (name, time) => (times[name] = [...(times[name] ?? []), Math.round(time)]);
  const load = async (address) => (await page.goto(admin + address)) && page.evaluate(() => window.loaded);
  record("A link's page, in a new browser with an empty cache", await load(`/link?code=${code}`));
  for (let round = 0; round < ROUNDS; round++) {
    const rare = `n${Math.floor((LINKS * round) / ROUNDS)}x`;
    record("A link's page, from the address bar", await load(`/link?code=${code}`));
    record("The list, from the address bar", await load("/"));
    record("A link's page, from the list", await page.evaluate(timeClick, [".link-row a", ".chart canvas"]));
    record("The list, from a link's page", await page.evaluate(timeClick, [".way-back", ".link-row"]));
    record("A search that finds one link", await page.evaluate(timeSearch, [rare, rare]));
    record("A search that finds all", await page.evaluate(timeSearch, ["article", `n${LINKS - 10}x`]));
  }
  for (const [name, all] of Object.entries(times)) {
    all.sort((a, b) => a - b);
    console.log(`${name}: ${all[all.length >> 1]} (${all.at(-1)})`);
  }
} finally {
  await browser.close();
  for (const cleanup of cleanups) await cleanup();
}
