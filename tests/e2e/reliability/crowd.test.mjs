// Clients that hold connections without getting anywhere must not keep other visitors out.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BROWSER, eventually, Install, inParallel, requestText } from "../support/curto.mjs";

const HOME = "https://example.com/";
// After this long without progress, a connection has to give way.
const PATIENCE = 3000;

async function start(t, settings, options) {
  const install = await Install.create(t, { "limits.create_per_minute": 0, threads: 2, ...settings });
  const key = await install.key();
  await install.output(["shorten", HOME.padEnd(16_000, "a"), "--alias", "long"]);
  await install.output(["shorten", HOME, "--alias", "menu"]);
  const server = await install.serve({}, options);
  for (const path of ["/long", "/menu"]) await server.visit(path, {}, "HEAD");
  return { server, key, install };
}

/** Opens `count` connections, each of which `hold` leaves hanging. Gives a function that closes them. */
async function gather({ server, key }, count, hold) {
  const wires = [];
  while (wires.length < count) {
    wires.push(await server.connect());
    await hold(wires.at(-1), key);
  }
  await sleep(PATIENCE + 1000);
  return () => {
    for (const wire of wires) wire.close();
  };
}

async function trickle(wire, start, drop) {
  await wire.send(start);
  const timer = setInterval(() => wire.send(drop), 300);
  wire.socket.on("close", () => clearInterval(timer));
  if (wire.socket.destroyed) clearInterval(timer);
}

const post = (key, size) =>
  requestText("POST /v1/links HTTP/1.1", { Authorization: `Bearer ${key}`, "Content-Length": size });

const HOLDS = {
  "send nothing": () => {},
  "trickle a head": (wire) => trickle(wire, "GET /menu HTTP/1.1\r\n", "A: b\r\n"),
  "trickle a body": (wire, key) => trickle(wire, post(key, 10_000), " "),
  // More than the kernel's buffers take.
  "never read": (wire) => {
    wire.socket.pause();
    return wire.send(requestText("HEAD /long HTTP/1.1").repeat(600));
  },
};

/** On new connections, and with each request in two pieces, as a network may deliver it. */
async function assertOthersAreServed({ server, key }, alias) {
  const exchange = async (request) => {
    const wire = await server.connect();
    await wire.send(request.slice(0, -10));
    await sleep(20);
    return await wire.exchange(request.slice(-10)).finally(() => wire.close());
  };
  const body = JSON.stringify({ long_url: HOME, custom_alias: alias });
  assert.equal((await exchange(post(key, body.length) + body)).status, 201);
  const visit = (path) => exchange(requestText(`GET ${path} HTTP/1.1`, { "User-Agent": BROWSER }));
  for (let round = 0; round < 3; round++) {
    // The last is in no cache.
    const replies = await inParallel(3, (i) => visit(["/menu", `/${alias}`, `/${alias}-missing${round}`][i]));
    assert.deepEqual(
      replies.map((reply) => reply.status),
      [302, 302, 404],
    );
  }
}

describe("other visitors are served", { concurrency: 3 }, () => {
  for (const [what, hold] of Object.entries(HOLDS)) {
    test(`when clients that ${what} want more descriptors than there are`, async (t) => {
      const curto = await start(t, {}, { wrapper: ["prlimit", "--nofile=128"] });
      const disperse = await gather(curto, 150, hold);
      await assertOthersAreServed(curto, "during").finally(disperse);
      await eventually(async () => assert.equal((await curto.server.api(curto.key).stats()).clicks, 6));
    });
  }

  test("when unfinished bodies fill the memory that connections may hold", async (t) => {
    const curto = await start(t);
    const disperse = await gather(curto, 40, (wire, key) => trickle(wire, post(key, 2e6) + " ".repeat(1e6), " "));
    await assertOthersAreServed(curto, "during").finally(disperse);
  });

  test("beside large bodies, of which only a few are let in at once", async (t) => {
    const curto = await start(t);
    const body = JSON.stringify({ long_url: HOME }).padStart(6e6);
    const wires = await inParallel(3, () => curto.server.connect());
    t.after(() => wires.map((wire) => wire.close()));
    const replies = wires.map((wire) => wire.exchange(post(curto.key, body.length) + body.slice(0, -1)));
    assert.equal((await Promise.race(replies)).status, 503);
    await assertOthersAreServed(curto, "during");
    for (const wire of wires) wire.send("}");
    assert.ok((await Promise.all(replies)).some((reply) => reply.status === 201));
  });

  test("on their open connections while no descriptor is left at all, and on new ones afterwards", async (t) => {
    const curto = await start(t);
    const { pid } = curto.server.child;
    const limit = (count) => execFileSync("prlimit", ["--pid", String(pid), `--nofile=${count}:`]);
    const visit = requestText("GET /menu HTTP/1.1");
    const open = await curto.server.connect();
    await open.exchange(visit);

    limit(3);
    assert.equal((await open.exchange(visit)).status, 302);
    const waiting = await curto.server.connect();
    await waiting.send(visit);
    await sleep(500);
    // Each time that a loop finds nothing to do, it sleeps. One that spins on the listener never does.
    const sleeps = () =>
      fs
        .readdirSync(`/proc/${pid}/task`)
        .map((task) => fs.readFileSync(`/proc/${pid}/task/${task}/status`, "utf8"))
        .filter((status) => /^Name:\s+loop$/m.test(status))
        .map((status) => Number(status.match(/^voluntary_ctxt_switches:\s+(\d+)/m)[1]));
    const before = sleeps();
    assert.equal(before.length, 2);
    await eventually(() => assert.ok(sleeps().every((count, loop) => count >= before[loop] + 3)));

    limit(1024);
    assert.equal((await waiting.reply()).status, 302);
    await assertOthersAreServed(curto, "afterwards");
  });
});
