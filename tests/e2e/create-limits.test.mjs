// Limits are set low, so that nothing is refilled in the time that a test takes.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { addMember, makeKey, PASSWORD, startWithOperator, totp, totpStep } from "./support/accounts.mjs";
import { assertProblem, eventually, Install, startCurto, tally } from "./support/curto.mjs";
import { networksFile } from "./support/networks.mjs";

const LINK = { long_url: "https://example.com/" };
const DEFAULTS = { "limits.create_per_minute": undefined };

const from = (address) => ({ "x-forwarded-for": address });
const create = (api, address, fields) => api.post("/v1/links", { ...LINK, ...fields }, address && from(address));

async function statuses(calls) {
  const seen = [];
  for (const call of calls) seen.push((await create(...call)).status);
  return seen;
}

function assertLimited(reply, detail, longestWait = 60) {
  assertProblem(reply, 429, { detail });
  const wait = Number(reply.headers["retry-after"]);
  assert.ok(wait >= 1 && wait <= longestWait && wait === reply.body.retry_after, `Retry-After: ${wait}`);
}

test("by default one account makes its 1,000 links from one address to one domain, and few more", async (t) => {
  const { api, server, key } = await startCurto(t, DEFAULTS);
  const bulk = (count) => api.post("/v1/links/bulk", { items: Array(count).fill(LINK) }, from("203.0.113.7"));
  const made = (reply) => reply.body.items?.filter(({ status }) => status === "active").length ?? 0;
  const start = Date.now();
  assert.equal(made(await bulk(1000)), 1000);
  const more = made(await bulk(1000));
  assert.ok(more <= (Date.now() - start) / 60 + 1, `${more} more`);
  assert.equal(await server.metric('curto_rate_limited_total{limit="account"}', key), 1000 - more);
});

test("Retry-After says when the next link is allowed", async (t) => {
  const { api } = await startCurto(t, { "limits.create_per_minute": 20 });
  await api.bulk(Array(20).fill(LINK));
  const reply = await eventually(async () => {
    const next = await create(api);
    assertLimited(next, /account.*20 new links a minute.*limits\.create_per_minute/, 3);
    return next;
  });
  await sleep(reply.body.retry_after * 1000);
  await api.create();
});

test("a user's keys and login share an allowance, and a key can have a smaller one", async (t) => {
  const { server, operator } = await startWithOperator(t, {
    "limits.create_per_minute": 3,
    "limits.create_per_key": 1,
  });
  const [first, second] = [server.api((await makeKey(operator)).key), server.api((await makeKey(operator)).key)];
  await first.create();
  assertLimited(await create(first), /key.*limits\.create_per_key/);
  // That refusal took nothing from the account, and neither does an invalid link.
  assertProblem(await create(operator, undefined, { long_url: "ftp://example.com/" }), 422);
  assertProblem(await create(operator, undefined, { domain: "unknown.example.org" }), 422);
  assert.deepEqual(await statuses([[second], [operator], [operator]]), [201, 201, 429]);
  await (await addMember(operator, "editor")).create();
});

test("more keys do not lift a workspace's limit, and its quota does", async (t) => {
  const { install, server, operator } = await startWithOperator(t, { "limits.create_per_workspace": 2 });
  const [first, second] = [server.api(await install.key()), server.api(await install.key())];
  assert.deepEqual(await statuses([[first], [second]]), [201, 201]);
  assertLimited(await create(operator), /workspace.*limits\.create_per_workspace/);
  await server.api(await install.key({ workspace: "other" })).create();
  await operator.expect(200, "PUT", `/v1/workspaces/${operator.workspace}/quotas`, { creates_per_minute: 3 });
  assert.deepEqual(await statuses(Array(3).fill([first])), [201, 201, 201]);
  assertLimited(await create(first), /quota/);
});

test("an address is limited across accounts, IPv6 by its /64", async (t) => {
  const settings = { ...DEFAULTS, "limits.create_per_address": 1, "limits.exempt": "192.0.2.0/24" };
  const { api, server, install } = await startCurto(t, settings);
  const other = server.api(await install.key({ workspace: "other" }));
  await create(api, "203.0.113.7");
  assertLimited(await create(other, "::ffff:203.0.113.7"), /address.*limits\.create_per_address/);
  const addresses = ["203.0.113.8", "2001:db8:0:1::1", "2001:db8:0:1:ffff::2", "2001:db8:0:2::1"];
  assert.deepEqual(await statuses(addresses.map((address) => [other, address])), [201, 201, 429, 201]);
  for (const free of [undefined, "10.0.0.1", "192.0.2.1"]) {
    assert.deepEqual(await statuses(Array(2).fill([api, free])), [201, 201], free);
  }
});

test("a destination is limited by its registrable domain, in rules too", async (t) => {
  const { api } = await startCurto(t, { ...DEFAULTS, "limits.create_per_domain": 1 });
  const expected = {
    "https://www.example.co.uk/a": "active",
    "http://SHOP.example.co.uk.:8080/b": 429,
    "https://other.co.uk/": "active",
    "https://one.github.io/": "active",
    "https://two.github.io/": "active",
    "https://93.184.216.34/": "active",
    "https://0x5db8d822/": 429,
  };
  const items = await api.bulk(Object.keys(expected).map((long_url) => ({ long_url })));
  assert.deepEqual(
    items.map(({ status }) => status),
    Object.values(expected),
  );
  const leadingTo = (long_url) => ({ rules: [{ devices: ["mobile"], destinations: [{ long_url }] }] });
  assertLimited(await create(api, undefined, leadingTo("https://m.example.co.uk/")), /destination example\.co\.uk/);
  await api.create(leadingTo("https://m.example.com/"));
});

test("a network is limited by the operator's file, which is read again when it changes", async (t) => {
  const install = await Install.create(t, { "limits.create_per_network": 1 });
  const file = path.join(install.folder, "asn.mmdb");
  const settings = { "limits.networks": file };
  const missing = await install.run(["serve"], { settings: { ...settings, listen: "127.0.0.1:0" } });
  assert.notEqual(missing.status, 0);
  assert.match(missing.stderr, /asn\.mmdb.*limits\.networks/);

  writeFileSync(file, networksFile({ 11: 64500, 12: 64500, 13: 64501 }));
  const server = await install.serve(settings);
  const api = server.api(await install.key());
  await create(api, "11.0.0.1");
  assertLimited(await create(api, "12.3.4.5"), /network.*limits\.create_per_network/);
  const addresses = ["13.0.0.1", "14.0.0.1", "14.0.0.1", "2001:db8::1"];
  assert.deepEqual(await statuses(addresses.map((address) => [api, address])), [201, 201, 201, 201]);

  writeFileSync(file, "not a database");
  await eventually(() => assert.match(server.log, /Cannot read .*asn\.mmdb/));
  assertLimited(await create(api, "11.0.0.2"), /network/);
  writeFileSync(file, networksFile({ 14: 64501 }));
  await eventually(async () => assertLimited(await create(api, "14.0.0.1"), /network/));
});

test("limits.create_per_minute of 0 turns off every limit, and commands have none", async (t) => {
  const names = ["key", "workspace", "address", "domain"].map((name) => `limits.create_per_${name}`);
  const lowest = Object.fromEntries([...names, "limits.second_factor_above"].map((name) => [name, 1]));
  const { install, operator } = await startWithOperator(t, { ...lowest, "limits.create_per_minute": 0 });
  await operator.expect(200, "PUT", `/v1/workspaces/${operator.workspace}/quotas`, { creates_per_minute: 1 });
  const api = operator.server.api((await makeKey(operator)).key);
  assert.deepEqual(tally(await statuses(Array(3).fill([api, "203.0.113.7"]))), { 201: 3 });
  await install.output(["shorten", LINK.long_url], { settings: { "limits.create_per_minute": 1 } });
});

test("above a volume, a user and their keys need a second factor", async (t) => {
  const { install, server, operator } = await startWithOperator(t, { "limits.second_factor_above": 2 });
  const user = await addMember(operator, "editor");
  const key = server.api((await makeKey(user)).key);
  assert.deepEqual(await statuses([[user], [key]]), [201, 201]);
  for (const api of [user, key])
    assertProblem(await create(api), 403, { detail: /two-step login.* 2 new links a day/ });
  assert.deepEqual(await statuses(Array(3).fill([server.api(await install.key())])), [201, 201, 201]);

  const { secret } = await user.expect(200, "POST", "/v1/me/totp", { password: PASSWORD });
  assertProblem(await create(user), 403);
  await user.expect(200, "POST", "/v1/me/totp/confirm", { code: totp(secret, totpStep()) });
  assert.deepEqual(await statuses([[user], [key]]), [201, 201]);
});
