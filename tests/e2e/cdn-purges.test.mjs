// Cloudflare and Fastly are mocks on loopback, written from their documentation.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, Install, linkPath, sqliteOnly, startCurto } from "./support/curto.mjs";
import { answerWith, neverAnswer, startSite } from "./support/site.mjs";

const TOKEN = "secret-of-the-cdn";
const json = (status, body, headers) => (response) =>
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));

const PROVIDERS = {
  cloudflare: {
    path: "/client/v4/zones/abc123/purge_cache",
    credentials: ["authorization", `Bearer ${TOKEN}`],
    field: "tags",
    lifetime: "cloudflare-cdn-cache-control",
    tagsOf: (reply) => reply.headers["cache-tag"].split(","),
    confirm: json(200, { success: true, errors: [], result: { id: "abc123" } }),
    refuse: json(200, { success: false, errors: [{ code: 1012, message: "No" }], result: null }),
    address: "172.64.1.1",
  },
  fastly: {
    path: "/service/abc123/purge",
    credentials: ["fastly-key", TOKEN],
    field: "surrogate_keys",
    lifetime: "surrogate-control",
    tagsOf: (reply) => reply.headers["surrogate-key"].split(" "),
    confirm: json(200, { key: "108-1391560174-974124" }),
    refuse: json(401, { msg: "Provided credentials are missing or invalid" }),
    address: "90.98.130.1",
  },
};

async function startWith(t, name, settings = {}) {
  const provider = PROVIDERS[name];
  const site = await startSite(t, provider.confirm);
  const cdn = { "cdn.provider": name, "cdn.id": "abc123", "cdn.token": TOKEN, "cdn.purge_urls": site.url };
  const started = await startCurto(t, { ...cdn, "cdn.purges_per_minute": 6000, ...settings });
  const waiting = "SELECT MAX(id) - (SELECT COALESCE(MIN(last_round), 0) FROM purge_targets) FROM purges";
  const settled = () =>
    eventually(async () => assert.equal(await started.install.query(waiting), "0"), { seconds: 40 });
  const purges = () => site.requests.map((request) => JSON.parse(request.body)[provider.field]);
  const tagOf = async (path, headers) => provider.tagsOf(await started.server.visit(path, headers))[0];
  return { ...started, site, settled, purges, tagOf };
}

for (const [name, provider] of Object.entries(PROVIDERS)) {
  test(`${name}: its headers, and a purge that is sent twice`, async (t) => {
    const { server, api, site, settled, purges, tagOf } = await startWith(t, name);
    await api.create({ custom_alias: "Menu" });
    const reply = await server.visit("/Menu");
    assert.equal(reply.headers["cache-control"], "max-age=0");
    assert.equal(reply.headers[provider.lifetime], "max-age=60, stale-if-error=3600");
    const [tag, ...others] = provider.tagsOf(reply);
    assert.match(tag, /^[0-9a-f]{16}$/);
    assert.deepEqual(others, ["curto"]);
    for (const path of ["/Menu?a=1", "/MENU", "/menu)."]) assert.equal(await tagOf(path), tag);

    await api.edit("Menu", { long_url: "https://example.com/new" });
    await settled();
    // A slow machine may find both rounds due at once.
    assert.ok(purges().length <= 2);
    assert.deepEqual(new Set(purges().map(String)), new Set([tag]));
    const { method, url, headers } = site.requests[0];
    assert.deepEqual([method, url, headers["content-type"]], ["POST", provider.path, "application/json"]);
    assert.equal(headers[provider.credentials[0]], provider.credentials[1]);
    assert.equal(headers["fastly-soft-purge"], undefined);
  });

  test(`${name}: a purge outlasts errors, empty replies, throttling, a hang and a crash`, async (t) => {
    const { install, server, api, key, site, settled, purges, tagOf } = await startWith(t, name);
    const { code } = await api.create();
    const tag = await tagOf(`/${code}`);
    const faults = [json(429, {}, { "retry-after": "2" }), answerWith(200), provider.refuse, neverAnswer];
    const times = [];
    site.answer = (response) => (faults[times.push(Date.now()) - 1] ?? answerWith(500))(response);
    await api.remove(code);
    await eventually(async () => assert.equal(await server.metric('curto_purges_total{result="failed"}', key), 4), {
      seconds: 60,
    });
    assert.ok(times[1] - times[0] >= 2000, "Retry-After is respected");
    assert.equal(await server.metric('curto_purges_total{result="sent"}', key), 0);
    assert.match(server.log, /did not confirm a purge.*status 429/);
    assert.ok(!server.log.includes(TOKEN));
    await server.kill();

    site.answer = provider.confirm;
    site.requests.length = 0;
    await install.serve();
    await settled();
    assert.deepEqual(purges().at(-1), [tag]);
  });

  test(`${name}: its addresses are trusted proxies`, sqliteOnly, async (t) => {
    const uniques = async (settings) => {
      const { server, api } = await startWith(t, name, settings);
      const { code } = await api.create();
      for (const last of [1, 2, 3]) {
        await server.visit(`/${code}`, { "x-forwarded-for": `203.0.113.${last}, ${provider.address}` });
      }
      await eventually(async () => assert.equal((await api.stats(code)).clicks, 3));
      return (await api.stats(code)).uniques;
    };
    assert.deepEqual([await uniques({}), await uniques({ "cdn.ranges": "192.0.2.0/24" })], [3, 1]);
  });
}

test("every kind of change purges, and a new link does not", async (t) => {
  const { install, api, settled, purges, tagOf, site } = await startWith(t, "cloudflare");
  const theirs = api.server.api(await install.key({ workspace: "leaving", role: "owner" }));
  const bare = Object.fromEntries(
    Object.keys(install.settings)
      .filter((name) => name.startsWith("cdn."))
      .map((name) => [name, undefined]),
  );
  const changes = {
    disabled: (code) => api.edit(code, { status: "disabled" }),
    deleted: (code) => api.remove(code),
    guarded: (code) => api.edit(code, { password: "open sesame" }),
    renamed: (code) => api.edit(code, { custom_alias: "another" }),
    shadowed: (code) => api.create({ custom_alias: code.toUpperCase() }),
    reported: (code) => api.expect(200, "POST", `${linkPath(code)}/takedown`, { reason: "Malware" }),
    flagged: (code) => api.expect(200, "POST", `${linkPath(code)}/flag`, { reason: "Suspicious" }),
    // A command that knows of no CDN.
    commanded: (code) => install.output(["takedown", code, "--reason", "Spam"], { settings: bare }),
    erased: async () => {
      const { id } = await theirs.expect(200, "GET", "/v1/workspace");
      await theirs.expect(204, "DELETE", `/v1/workspaces/${id}`);
    },
  };
  const tags = {};
  for (const code of [...Object.keys(changes), "untouched"]) {
    await (code === "erased" ? theirs : api).create({ custom_alias: code });
    tags[code] = await tagOf(`/${code}`);
  }
  await api.bulk(Array.from({ length: 200 }, () => ({ long_url: "https://example.com/" })));
  assert.equal(await install.query("SELECT MAX(id) FROM purges"), "0");

  for (const [code, change] of Object.entries(changes)) await change(code);
  const purged = () => Object.keys(tags).filter((code) => purges().flat().includes(tags[code]));
  await eventually(() => assert.deepEqual(purged(), Object.keys(changes)));
  assert.ok(!purges().flat().includes("curto"));

  for (const [status, ...call] of [
    [201, "POST", "/v1/domains", { name: "go.example.org" }],
    [204, "DELETE", "/v1/domains/go.example.org"],
  ]) {
    await settled();
    site.requests.length = 0;
    await api.expect(status, ...call);
    await eventually(() => assert.deepEqual(purges()[0], ["curto"]));
  }
});

test("two workers share the rate, and a backlog past one call's tags becomes a purge of all", async (t) => {
  const { install, api, site, settled, purges } = await startWith(t, "cloudflare", { "cdn.purges_per_minute": 20 });
  await install.serve();
  const links = await api.bulk(Array.from({ length: 120 }, () => ({ long_url: "https://example.com/" })));
  const start = Date.now();
  // The burst is 25 calls, and one more is allowed every 3 seconds.
  while (Date.now() - start < 7000) {
    await api.edit(links[0].code, { title: String(Date.now()) });
    await sleep(50);
  }
  assert.ok(site.requests.length <= 25 + (Date.now() - start) / 3000, `${site.requests.length} calls`);

  site.answer = answerWith(503);
  for (const { code } of links) await api.remove(code);
  site.answer = PROVIDERS.cloudflare.confirm;
  await settled();
  assert.ok(purges().some((tags) => tags.includes("curto")));
  assert.ok(purges().every((tags) => tags.length <= 100));
});

test("the edge may keep only plain 301s and 302s, and never past their expiry", async (t) => {
  const { server, api } = await startWith(t, "fastly");
  const lifetime = async (path) => (await server.visit(path)).headers["surrogate-control"];
  const pathOf = async (fields) => `/${(await api.create(fields)).code}`;
  const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();
  assert.equal(await lifetime(await pathOf({ redirect_type: 301 })), "max-age=60, stale-if-error=3600");
  assert.match(await lifetime(await pathOf({ expires_at: inSeconds(40) })), /^max-age=[23]\d, stale-if-error=0$/);
  assert.match(await lifetime(await pathOf({ expires_at: inSeconds(100) })), /^max-age=60, stale-if-error=[23]\d$/);

  const flagged = await pathOf({});
  await api.expect(200, "POST", `/v1/links${flagged}/flag`, { reason: "Suspicious" });
  await api.expect(200, "PATCH", `/v1/domains/127.0.0.1:${server.port}`, { not_found_url: "https://example.com/404" });
  const never = [
    await pathOf({ redirect_type: 307 }),
    await pathOf({ max_clicks: 5 }),
    await pathOf({ password: "open sesame" }),
    await pathOf({ starts_at: inSeconds(100) }),
    `${await pathOf({ forward_path: true })}/more`,
    `${await pathOf({})}+`,
    ...[flagged, "/missing", "/", "/v1/links", "/health"],
  ];
  for (const path of never) {
    const { headers } = await server.visit(path);
    assert.deepEqual([headers["cache-control"], headers["surrogate-control"]], ["no-store", undefined], path);
  }
});

test("the generic profile has s-maxage alone", sqliteOnly, async (t) => {
  const { server, api } = await startCurto(t, { "cdn.provider": "generic", "cdn.seconds": 10 });
  const { headers } = await server.visit(`/${(await api.create()).code}`);
  assert.equal(headers["cache-control"], "max-age=0, s-maxage=10");
  assert.deepEqual(Object.keys(headers).sort(), ["cache-control", "content-length", "date", "location"]);
});

test("a worker that could not purge does not start", sqliteOnly, async (t) => {
  const install = await Install.create(t, { listen: "127.0.0.1:0" });
  for (const [settings, message] of [
    [{ "cdn.provider": "cloudflare", "cdn.id": "abc123" }, /needs cdn\.id and cdn\.token/],
    [{ "cdn.provider": "varnish" }, /needs cdn\.purge_urls/],
    [{ "cdn.provider": "varnish", "cdn.purge_urls": "127.0.0.1:1" }, /must be plain URLs/],
    [{ "cdn.provider": "akamai" }, /none, cloudflare, fastly, varnish or generic/],
    [{ "cdn.token": TOKEN }, /need cdn\.provider/],
    [{ "cdn.log_token": "short" }, /at least 16/],
  ]) {
    const { status, stderr } = await install.run(["serve"], { settings });
    assert.notEqual(status, 0);
    assert.match(stderr, message);
  }
});
