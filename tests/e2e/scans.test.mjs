// Public clients come through X-Forwarded-For, from the proxy on loopback that curto trusts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, inParallel, requestText, startCurto, tally } from "./support/curto.mjs";

const long_url = "https://example.com/";
const SCANNER = "203.0.113.7";
const CROWD = "198.51.100.20";

const from = (address) => ({ "x-forwarded-for": address });
const unknown = (i) => `/x${i.toString(36).padStart(6, "0")}`;

/** How many guesses are answered before the first 429. `guess(i)` gives a reply. */
async function guessesAnswered(guess, most = 300) {
  for (let i = 0; i < most; i++) if ((await guess(i)).status === 429) return i;
  return most;
}

function assertStopped(answered) {
  assert.ok(answered >= 120 && answered < 200, `${answered} guesses were answered`);
}

test("a scanner is stopped within 200 guesses, for all codes, while others are served", async (t) => {
  const { server, api, key } = await startCurto(t, { threads: 4 });
  const { code } = await api.create();
  // A connection for each guess, so that they fall on all event loops.
  const guess = (i) => server.visit(unknown(i), { ...from(SCANNER), connection: "close" });
  assertStopped(await guessesAnswered(guess));

  const reply = await server.visit(`/${code}`, from(SCANNER));
  assert.equal(reply.status, 429);
  assert.ok(reply.headers["retry-after"] > 500 && reply.headers["retry-after"] <= 600, reply.headers["retry-after"]);
  assert.equal(reply.headers["cache-control"], "no-store");
  assert.match(reply.text, /<h1>Too many requests/);
  assert.equal(await server.follow(`/${code}+`, from(SCANNER)), 429);
  assert.equal(await server.follow(`/${code}`, from("203.0.113.8")), long_url);
  assert.equal(await server.follow(unknown(0), from("203.0.113.8")), 404);

  assert.equal(await server.metric("curto_scans_detected_total", key), 1);
  assert.equal(await server.metric("curto_clients_blocked", key), 1);
  await eventually(() => assert.match(server.log, /203\.0\.113\.0\/24 is guessing codes/));
  assert.ok(!server.log.includes(SCANNER));
});

test("guesses that are in flight together do not get past the block", async (t) => {
  const { server } = await startCurto(t, { threads: 4 });
  const replies = await inParallel(600, (i) => server.visit(unknown(i), from(SCANNER)));
  assertStopped(replies.filter(({ status }) => status === 404).length);
});

test("a scanner is found in any shape", async (t) => {
  const { server, api } = await startCurto(t);
  const { code } = await api.create();
  const shapes = {
    "with HEAD": (i, headers) => server.visit(unknown(i), headers, "HEAD"),
    "with codes that are cached as unknown": (i, headers) => server.visit(unknown(i), headers),
    "with previews": (i, headers) => server.visit(`${unknown(i)}+`, headers),
    "with an extra path": (i, headers) => server.visit(`${unknown(i)}/more`, headers),
    "with codes that differ in case": (i, headers) =>
      server.visit(`/${[..."abcdefghi"].map((c, bit) => ((i >> bit) & 1 ? c.toUpperCase() : c)).join("")}`, headers),
    "among some real visits": async (i, headers) => {
      if (i % 10 === 0) await server.visit(`/${code}`, headers);
      return await server.visit(unknown(i), headers);
    },
    "with each guess repeated": async (i, headers) => {
      await server.visit(unknown(i), headers);
      return await server.visit(unknown(i), headers);
    },
    "from all over a /64": (i) => server.visit(unknown(i), from(`2001:db8:0:1::${i.toString(16)}`)),
  };
  for (const [index, [name, guess]] of Object.entries(shapes).entries()) {
    await t.test(name, async () => assertStopped(await guessesAnswered((i) => guess(i, from(`203.0.113.${index}`)))));
  }
  assert.equal(await server.follow(`/${code}`, from("2001:db8:0:2::1")), long_url);
});

test("real visits between its guesses get a scanner only ten times as far", async (t) => {
  const { server, api } = await startCurto(t, { "limits.scan_guesses": 20 });
  const { code } = await api.create();
  const answered = await guessesAnswered(async (i) => {
    await inParallel(3, () => server.visit(`/${code}`, from(SCANNER)));
    return await server.visit(unknown(i), from(SCANNER));
  });
  assert.ok(answered >= 200 && answered < 300, `${answered} guesses were answered`);
});

test("a crowd behind one address is never limited", async (t) => {
  const { server, api, key } = await startCurto(t, { threads: 4 });
  const make = async () => (await api.bulk(Array(250).fill({ long_url }))).map(({ code }) => ({ code }));
  const [real, deleted, disabled] = [await make(), await make(), await make()];
  await api.expect(200, "POST", "/v1/links/bulk-delete", { links: deleted });
  await api.expect(200, "POST", "/v1/links/bulk-edit", { links: disabled, changes: { status: "disabled" } });
  const locked = await api.create({ password: "open sesame" });
  async function visit(count, target) {
    const replies = [];
    for (let done = 0; done < count; done += 50) {
      replies.push(...(await inParallel(50, (i) => server.visit(target(done + i), from(CROWD)))));
    }
    return tally(replies.map(({ status }) => status));
  }

  assert.deepEqual(await visit(250, (i) => `/${real[i].code}`), { 302: 250 });
  assert.deepEqual(await visit(500, (i) => `/${[...deleted, ...disabled][i].code}`), { 404: 500 });
  assert.deepEqual(await visit(250, (i) => `/${real[0].code}/reader${i}`), { 404: 250 });
  // Links that were printed wrong.
  assert.deepEqual(await visit(250, (i) => `/misprint?reader=${i}`), { 404: 250 });
  assert.deepEqual(await visit(500, (i) => unknown(i % 100)), { 404: 500 });
  // Every third visitor makes a mistake of their own.
  assert.deepEqual(await visit(750, (i) => (i % 3 ? `/${real[0].code}` : unknown(1000 + i))), { 302: 500, 404: 250 });
  assert.deepEqual(await visit(750, (i) => (i % 3 ? `/${locked.code}` : unknown(2000 + i))), { 200: 500, 404: 250 });
  assert.equal(await server.metric("curto_scans_detected_total", key), 0);
});

test("a block ends, and a flood of other addresses does not end it", async (t) => {
  const { install, server, api } = await startCurto(t, { "limits.scan_guesses": 10 });
  const { code } = await api.create();
  const scan = (node) => guessesAnswered((i) => node.visit(unknown(i), from(SCANNER)));
  assert.ok((await scan(server)) < 20);
  const wire = await server.connect();
  for (let round = 0; round < 100; round++) {
    const others = Array.from({ length: 200 }, (_, i) => from(`11.0.${round}.${i}`));
    wire.send(others.map((headers) => requestText("GET /nothing HTTP/1.1", headers)).join(""));
    for (const _ of others) assert.equal((await wire.reply()).status, 404);
  }
  assert.equal(await server.follow(`/${code}`, from(SCANNER)), 429);

  const brief = await install.serve({ "limits.scan_block_seconds": 2 });
  assert.ok((await scan(brief)) < 300);
  await eventually(async () => assert.equal(await brief.follow(`/${code}`, from(SCANNER)), long_url));
});

test("proxies and exempt addresses are never limited", async (t) => {
  const { install, server } = await startCurto(t, {
    "limits.scan_guesses": 10,
    "limits.visits_per_minute": 10,
    "limits.exempt": "192.0.2.0/24",
    trusted_proxies: "loopback,198.51.100.1",
  });
  const answered = (node, address) => guessesAnswered((i) => node.visit(unknown(i), address && from(address)), 30);
  const local = [undefined, "10.1.2.3", "172.31.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "fd00::1", "fe80::1"];
  for (const address of [...local, "::1", "192.0.2.9", "198.51.100.1"]) {
    assert.equal(await answered(server, address), 30, address);
  }
  for (const address of ["11.0.0.1", "172.32.0.1", "100.128.0.1", "2001:db8::1", "64:ff9b::b00:2", "64:ff9b::b00:3"]) {
    const count = await answered(server, address);
    assert.ok(count >= 10 && count < 30, `${address} got ${count}`);
  }
  const unguarded = await install.serve({ "limits.scan_guesses": 0, "limits.visits_per_minute": 0 });
  assert.equal(await answered(unguarded, SCANNER), 30);
});

test("a proxy that is not trusted gets one warning, and what it forwards is not believed", async (t) => {
  const { install, server } = await startCurto(t);
  const wary = await install.serve({ trusted_proxies: "none", "limits.scan_guesses": 10 });
  const quiet = await install.serve({ trusted_proxies: "none" });
  assert.equal(await guessesAnswered((i) => wary.visit(unknown(i), from(SCANNER)), 30), 30);
  await server.visit("/nothing", from(SCANNER));
  await quiet.visit("/nothing");
  const warnings = [];
  for (const node of [wary, server, quiet]) {
    await node.stop();
    warnings.push(node.log.match(/127\.0\.0\.1 forwards visits.*trusted_proxies/g)?.length ?? 0);
  }
  assert.deepEqual(warnings, [1, 0, 0]);
});

test("an operator can limit all visits by address", async (t) => {
  const { server, api } = await startCurto(t, { threads: 4, "limits.visits_per_minute": 3 });
  const { code } = await api.create();
  const visit = (address) => server.visit(`/${code}`, { ...from(address), connection: "close" });
  for (let i = 0; i < 3; i++) assert.equal((await visit(CROWD)).status, 302);
  const reply = await visit(CROWD);
  assert.equal(reply.status, 429);
  assert.ok(reply.headers["retry-after"] >= 1 && reply.headers["retry-after"] <= 20);
  assert.equal((await visit(SCANNER)).status, 302);
  await eventually(async () => assert.equal((await api.stats(code)).clicks, 4));
});
