import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, cpSync, rmSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  assertProblem,
  eventually,
  Install,
  inParallel,
  requestText,
  sqliteOnly,
  startCurto,
} from "./support/curto.mjs";

const isCutOff = (error) => ["ECONNRESET", "ECONNREFUSED", "EPIPE"].includes(error.code);

/** Creates links from several clients, alone and in bulk, and notes each that is confirmed, until the server goes. */
function createUntilCutOff(api, confirmed, name, onConfirmed) {
  return inParallel(8, async (client) => {
    for (let i = 0; ; i++) {
      const item = (part) => ({ long_url: `https://example.com/${name}/${client}/${i}/${part}` });
      const items = client === 0 ? [item(0), item(1), item(2)] : [item(0)];
      let links;
      try {
        links = client === 0 ? await api.bulk(items) : [await api.create(items[0])];
      } catch (error) {
        if (isCutOff(error)) return;
        throw error;
      }
      links.forEach(({ code }, part) => {
        assert.ok(code, JSON.stringify(links[part]));
        assert.ok(!confirmed.has(code), `${code} was issued twice`);
        confirmed.set(code, items[part].long_url);
      });
      onConfirmed();
    }
  });
}

async function assertAllRedirect(server, confirmed) {
  const unchecked = [...confirmed];
  await inParallel(16, async () => {
    while (unchecked.length > 0) {
      const [code, destination] = unchecked.pop();
      assert.equal(await server.follow(`/${code}`), destination, code);
    }
  });
}

/** Calls `end` once a server has confirmed `count` creates, with more on their way. */
async function endDuringCreates(api, confirmed, name, count, end) {
  let left = count;
  let ending;
  await createUntilCutOff(api, confirmed, name, () => {
    if (--left === 0) ending = end();
  });
  assert.ok(ending, `the server went by itself:\n${api.server.log}`);
  await ending;
}

test("kill -9 during creates, 100 times over, loses no confirmed link and reissues no code", async (t) => {
  const install = await Install.create(t, { "limits.create_per_minute": 0 });
  const key = await install.key();
  const confirmed = new Map();
  for (let round = 0; round < 100; round++) {
    const server = await install.serve();
    await endDuringCreates(server.api(key), confirmed, round, 1 + ((round * 37) % 60), () => server.kill());
  }
  // Without the shared cache, each answer comes from the store.
  await assertAllRedirect(await install.serve({ redis: undefined }), confirmed);
});

test("kill -9 during the first start leaves a store that works", async (t) => {
  for (const seconds of [0.02, 0.04, 0.06, 0.1, 0.2]) {
    const install = await Install.create(t);
    await install.run(["key", "create"], { wrapper: ["timeout", "--foreground", "--signal=KILL", String(seconds)] });
    const server = await install.serve();
    const { code } = await server.api(await install.key()).create();
    assert.equal(await server.follow(`/${code}`), "https://example.com/");
    await server.stop();
  }
});

test("a clean stop during creates answers all that it stores", async (t) => {
  const { api, server, install, key } = await startCurto(t);
  const confirmed = new Map();
  await endDuringCreates(api, confirmed, "stop", 50, () => server.stop());
  const stored = await (await install.serve()).api(key).codes({ limit: 100 });
  assert.deepEqual(stored.sort(), [...confirmed.keys()].sort());
});

for (const signal of ["SIGTERM", "SIGINT"]) {
  test(`${signal} drains the requests that have begun, and keeps every click`, async (t) => {
    const { api, server, install, key } = await startCurto(t);
    const { code } = await api.create();
    const body = '{"long_url":"https://example.com/late","custom_alias":"late"}';
    const [uploading, idle] = await inParallel(2, () => server.connect());
    const headers = { Authorization: `Bearer ${key}`, "Content-Length": body.length, Expect: "100-continue" };
    assert.equal((await uploading.exchange(requestText("POST /v1/links HTTP/1.1", headers))).status, 100);
    await inParallel(100, () => server.visit(`/${code}`));

    const stopped = server.stop(signal);
    await idle.closed();
    const reply = await uploading.exchange(body);
    assert.deepEqual([reply.status, reply.headers.connection], [201, "close"]);
    uploading.close();
    await stopped;

    const next = await install.serve();
    await eventually(async () => assert.equal((await next.api(key).stats(code)).clicks, 100));
    assert.equal(await next.follow("/late"), "https://example.com/late");
  });
}

/** Serves from a disk that can be filled: a small tmpfs of the server's own, or else a limit on its files' size. */
async function serveOnSmallDisk(install) {
  const mount = `mount -t tmpfs -o size=16m,mode=700 tmpfs "$0"`;
  const unshare = ["unshare", "--mount", ...(process.getuid() === 0 ? [] : ["--map-root-user"]), "sh", "-c"];
  if (spawnSync(unshare[0], [...unshare.slice(1), mount, install.data]).status !== 0) {
    const server = await install.serve();
    const limit = (bytes) => execFileSync("prlimit", ["--pid", String(server.child.pid), `--fsize=${bytes}:`]);
    return { server, fill: () => limit(4096), free: () => limit("unlimited") };
  }
  // The shell's working folder stays the one that the mount hides.
  const script = `cd "$0" && ${mount} && cp -a . "$0" && cd / && exec "$@"`;
  const server = await install.serve({}, { wrapper: [...unshare, script, install.data] });
  const filler = `/proc/${server.child.pid}/root${install.data}/filler`;
  return {
    server,
    fill: () => assert.throws(() => appendFileSync(filler, Buffer.alloc(2 ** 24)), { code: "ENOSPC" }),
    free: () => rmSync(filler),
  };
}

test("with the disk full, creates get 503 and redirects go on", sqliteOnly, async (t) => {
  const install = await Install.create(t, { "limits.create_per_minute": 0 });
  const key = await install.key();
  await install.output(["shorten", "https://example.com/cold", "--alias", "cold"]);
  const { server, fill, free } = await serveOnSmallDisk(install);
  const api = server.api(key);
  const long_url = `https://example.com/${"a".repeat(8000)}`;
  const confirmed = new Map([
    ["cold", "https://example.com/cold"],
    [(await api.create({ long_url })).code, long_url],
  ]);

  fill();
  let refusal;
  for (let i = 0; i < 1000 && !refusal; i++) {
    const reply = await api.post("/v1/links", { long_url, custom_alias: `full${i}` });
    if (reply.status === 201) confirmed.set(reply.body.code, long_url);
    else refusal = { reply, alias: `full${i}` };
  }
  assertProblem(refusal.reply, 503);
  await eventually(() => assert.match(server.log, /disk/, "the log should give the cause"));
  assert.equal(await server.follow(`/${refusal.alias}`), 404);
  await assertAllRedirect(server, confirmed);
  // Long enough for the clicks' own writes to fail.
  await sleep(1500);
  await assertAllRedirect(server, confirmed);

  free();
  await api.create({ long_url, custom_alias: refusal.alias });
  assert.equal((await api.list()).length, confirmed.size + 1);
  await eventually(async () => assert.equal((await api.stats("cold")).clicks, 2));
});

test("a stop answers every request whose head has begun", async (t) => {
  const { server, api } = await startCurto(t);
  const { code } = await api.create();
  const wires = await Promise.all(Array.from({ length: 20 }, () => server.connect()));
  // A first exchange shows that each has been accepted.
  for (const wire of wires) await wire.exchange(`GET /${code} HTTP/1.1\r\nHost: h\r\n\r\nGET /${code} HTTP/1.1\r\nHo`);
  const stopped = server.stop();
  await sleep(300);
  for (const wire of wires) assert.equal((await wire.exchange("st: h\r\n\r\n")).status, 302);
  for (const wire of wires) wire.close();
  await stopped;
});

test("an older copy of the data, put back, does not give a lost code to a new link", sqliteOnly, async (t) => {
  const install = await Install.create(t);
  await install.key();
  cpSync(install.data, `${install.data}-copy`, { recursive: true });
  const lost = await install.output(["shorten", "https://example.com/one"]);
  rmSync(install.data, { recursive: true });
  cpSync(`${install.data}-copy`, install.data, { recursive: true });
  assert.notEqual(await install.output(["shorten", "https://example.com/two"]), lost);
});
