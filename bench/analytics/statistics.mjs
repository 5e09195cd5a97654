#!/usr/bin/env node
// Times the statistics calls of the real binary at 1,000,000 links and 100,000,000 clicks over a year, beside the same
// calls at a hundredth of the size, and weighs the clicks on disk. Prints Markdown tables.
//   statistics.mjs [--keep FOLDER]       seeds and measures; with --keep, a folder that is seeded already is used again
//   statistics.mjs --keep FOLDER --seed  only seeds
// It needs `cmake --build --preset release --target curto seed_clicks`, 4 GB of disk and about three minutes.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { binary, Install } from "../../tests/e2e/support/curto.mjs";

const { values: options } = parseArgs({ options: { keep: { type: "string" }, seed: { type: "boolean" } } });
const DAY = 86_400_000;
const TAGGED = 100;

async function seed(install, links) {
  const key = await install.key();
  const server = await install.serve();
  let code;
  for (let done = 0; done < links; done += 1000) {
    const items = Array.from({ length: 1000 }, (_, i) => ({
      long_url: `https://example.com/${done + i}`,
      ...((done + i) % (links / TAGGED) === 0 && { tags: ["spring"] }),
    }));
    const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
    const reply = await server.request("POST", "/v1/links/bulk", { headers, body: JSON.stringify({ items }) });
    code = reply.body.items[0].code;
  }
  await server.stop();
  const seeder = path.join(path.dirname(binary), "bench/analytics/seed_clicks");
  return { key, code, ...JSON.parse(execFileSync(seeder, [install.settings.data, String(links * 100)])) };
}

function calls({ busiest, code }) {
  const since = (days) => `from=${new Date(Date.now() - days * DAY).toISOString()}`;
  const month = `${since(30)}&tz=Europe/Berlin`;
  return {
    "Workspace, all time": "/v1/stats",
    "Workspace, 30 days in a time zone": `/v1/stats?${month}`,
    "Workspace, 360 days in a time zone": `/v1/stats?${since(360)}&tz=Europe/Berlin`,
    "Workspace, 24 hours by the minute": `/v1/stats?${since(1)}&interval=minute`,
    "Busiest link, all time": `/v1/links/${busiest}/stats`,
    "Busiest link, 30 days in a time zone": `/v1/links/${busiest}/stats?${month}`,
    "Ordinary link, all time": `/v1/links/${code}/stats`,
    "Ordinary link, 30 days in a time zone": `/v1/links/${code}/stats?${month}`,
    "Top links of 30 days": `/v1/stats/top?${since(30)}`,
    [`Totals of a tag with ${TAGGED} links`]: "/v1/stats/totals?tag=spring",
    "Links, first page by date": "/v1/links",
    "Links, first page by clicks": "/v1/links?sort=clicks",
  };
}

async function medianMillis(server, key, target) {
  const times = [];
  for (let round = 0; round < 41; round++) {
    const start = performance.now();
    const reply = await server.request("GET", target, { headers: { authorization: `Bearer ${key}` } });
    times.push(performance.now() - start);
    if (reply.status !== 200) throw new Error(`${target} answered ${reply.text}`);
  }
  return times.sort((a, b) => a - b)[times.length >> 1];
}

async function measure(links) {
  const install = new Install();
  const data = options.keep ? path.resolve(options.keep, String(links)) : install.data;
  install.settings = { data, "limits.create_per_minute": 0 };
  try {
    const note = path.join(data, "seeded.json");
    if (!existsSync(note)) writeFileSync(note, JSON.stringify(await seed(install, links)));
    if (options.seed) return undefined;
    const seeded = JSON.parse(readFileSync(note, "utf8"));
    // No worker, so that both sizes keep the runs that they were left with.
    const server = await install.serve({ roles: "api" });
    const { clicks, bots } = await server.api(seeded.key).stats();
    if (clicks + bots !== links * 100) throw new Error(`The statistics have ${clicks + bots} clicks`);
    const millis = {};
    for (const [name, target] of Object.entries(calls(seeded))) millis[name] = await medianMillis(server, seeded.key, target);
    const allBytes = statSync(path.join(data, "statistics.db")).size;
    return { millis, raw: seeded.raw_bytes / seeded.raw_clicks, all: allBytes / (links * 100) };
  } finally {
    await install.dispose();
  }
}

const small = await measure(10_000);
const large = await measure(1_000_000);
if (!options.seed) {
  console.log("| Call, median | 100,000,000 clicks | A hundredth | Ratio |\n|---|---|---|---|");
  for (const [name, time] of Object.entries(large.millis)) {
    const beside = small.millis[name];
    console.log(`| ${name} | ${time.toFixed(1)} ms | ${beside.toFixed(1)} ms | ${(time / beside).toFixed(1)}x |`);
  }
  console.log("\n| Disk, in bytes | 100,000,000 clicks | A hundredth |\n|---|---|---|");
  console.log(`| A raw click | ${large.raw.toFixed(1)} | ${small.raw.toFixed(1)} |`);
  console.log(`| The whole file, for each click of the year | ${large.all.toFixed(1)} | ${small.all.toFixed(1)} |`);
}
