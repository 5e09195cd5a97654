import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import test from "node:test";
import { assertProblem, eventually, Install, inParallel, sqliteOnly, startCurto } from "./support/curto.mjs";

const IPHONE =
  "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1";
const IN = { US: "8.8.8.8", JP: "1.0.16.1", DE: "2a01:4f8::1" };

const byName = (rows) => Object.fromEntries(rows.map(({ name, clicks }) => [name, clicks]));
const get = (api, target) => api.expect(200, "GET", target);

/** The statistics, once they have so many clicks by people and bots. */
function counted(api, clicks, code) {
  return eventually(async () => {
    const stats = await api.stats(code);
    assert.equal(stats.clicks + stats.bots, clicks);
    return stats;
  });
}

test("a report has every dimension, for a link and for its workspace, and for no other workspace", async (t) => {
  const { install, server, api } = await startCurto(t);
  for (const custom_alias of ["a", "b"]) await api.create({ custom_alias });
  const phone = { "user-agent": IPHONE, "x-forwarded-for": IN.DE, referer: "https://News.example.org/story?id=1" };
  await inParallel(3, () => server.visit("/a", phone));
  await server.visit("/a", { "x-forwarded-for": IN.US });
  await server.visit("/a", { "user-agent": "Twitterbot/1.0", "x-forwarded-for": IN.JP });
  await server.visit("/b", phone);

  const stats = await counted(api, 5, "a");
  assert.deepEqual([stats.clicks, stats.uniques, stats.bots], [4, 2, 1]);
  assert.deepEqual(stats.countries, [
    { name: "DE", clicks: 3 },
    { name: "US", clicks: 1 },
  ]);
  assert.deepEqual(byName(stats.devices), { mobile: 3, desktop: 1 });
  assert.deepEqual(byName(stats.browsers), { "Mobile Safari": 3, Firefox: 1 });
  assert.deepEqual(byName(stats.systems), { iOS: 3, Linux: 1 });
  assert.deepEqual(byName(stats.referrers), { "news.example.org": 3, "(direct)": 1 });
  assert.deepEqual(stats.variants, [{ variant: 0, clicks: 4 }]);
  const all = await counted(api, 6);
  assert.deepEqual([all.clicks, all.uniques], [5, 2]);
  for (const interval of ["minute", "hour", "day"]) {
    const { series } = await get(api, `/v1/stats?interval=${interval}&tz=Asia/Kolkata`);
    assert.equal(
      series.reduce((sum, point) => sum + point.clicks, 0),
      5,
    );
    assert.match(series[0].start, /\+05:30$/);
  }

  const { series } = await get(api, "/v1/links/b/stats?series=uniques");
  assert.equal(series[0].uniques, 1);

  const stranger = server.api(await install.key({ workspace: "other" }));
  for (const call of ["stats", "stats/clicks"]) assertProblem(await stranger.get(`/v1/links/a/${call}`), 404);
  assert.equal((await stranger.stats()).clicks, 0);
  assert.deepEqual((await get(stranger, "/v1/stats/top")).items, []);
  assert.equal((await stranger.get("/v1/stats/clicks")).text.trimEnd().split("\r\n").length, 1);
});

test("the country is that of the rightmost untrusted address, and a trusted proxy's header wins", async (t) => {
  const forwarded = { "x-forwarded-for": `${IN.US}, ${IN.JP}, 10.0.0.5` };
  for (const [trusted_proxies, countries] of [
    ["127.0.0.0/8,10.0.0.0/8", { JP: 2, NZ: 1 }],
    ["192.0.2.1", { "(unknown)": 3 }],
  ]) {
    const { server, api } = await startCurto(t, { trusted_proxies, "clicks.country_header": "CF-IPCountry" });
    await api.create({ custom_alias: "a" });
    for (const told of [{}, { "cf-ipcountry": "NZ" }, { "cf-ipcountry": "XX" }])
      await server.visit("/a", { ...forwarded, ...told });
    assert.deepEqual(byName((await counted(api, 3)).countries), countries);
  }
});

test("with a missing or corrupt country file, a click counts with no country", sqliteOnly, async (t) => {
  const install = await Install.create(t);
  const file = path.join(install.folder, "countries.mmdb");
  const key = await install.key();
  const server = await install.serve({ "clicks.countries": file });
  const api = server.api(key);
  const { code, long_url } = await api.create();
  for (const clicks of [1, 2]) {
    assert.equal(await server.follow(`/${code}`, { "x-forwarded-for": IN.US }), long_url);
    assert.deepEqual(byName((await counted(api, clicks)).countries), { "(unknown)": clicks });
    writeFileSync(file, "not a database");
  }
  assert.match(server.log, /Cannot read the country file/);
});

test("G: a day in a time zone may have 25 hours, and empty intervals are zeros", async (t) => {
  const { api } = await startCurto(t);
  const range = "from=2040-10-27T22:00:00Z&to=2040-10-28T23:00:00Z&tz=Europe/Berlin";
  assert.deepEqual((await get(api, `/v1/stats?${range}`)).series, [{ start: "2040-10-28T00:00:00+02:00", clicks: 0 }]);
  assert.equal((await get(api, `/v1/stats?${range}&interval=hour`)).series.length, 25);

  const ago = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
  await eventually(async () => {
    const old = await get(api, `/v1/stats?from=${ago(500)}&to=${ago(498)}&tz=Europe/Berlin&interval=hour`);
    assert.deepEqual([old.interval, old.tz, old.series.length], ["day", "UTC", 3]);
    assert.match(old.notes.join(), /the series is in UTC days/);
  });
});

test("a bad range, interval or zone gets a 422 that names it", async (t) => {
  const { api } = await startCurto(t);
  await api.create({ custom_alias: "a" });
  const backwards = "from=2040-01-02T00:00:00Z&to=2040-01-01T00:00:00Z";
  for (const [query, field] of [
    ["from=yesterday", "from"],
    ["to=2040-01-01T00:00:00", "to"],
    [backwards, "to"],
    ["interval=week", "interval"],
    ["interval=minute&from=2040-01-01T00:00:00Z&to=2040-02-01T00:00:00Z", "interval"],
    ["tz=Mars/Olympus", "tz"],
    ["series=bots", "series"],
  ]) {
    for (const call of ["/v1/stats", "/v1/links/a/stats"])
      assertProblem(await api.get(`${call}?${query}`), 422, { field });
  }
  for (const call of ["top?", "clicks?", "totals?tag=x&"]) {
    assertProblem(await api.get(`/v1/stats/${call}${backwards}`), 422, { field: "to" });
  }
  assertProblem(await api.get("/v1/stats/totals"), 422, { field: "tag" });
  assertProblem(await api.get("/v1/stats/top?limit=101"), 422, { field: "limit" });
});

test("top links of a period, and totals for a tag and a domain", async (t) => {
  const { server, api } = await startCurto(t);
  const visits = { one: 1, two: 2, three: 3, gone: 4 };
  for (const [code, count] of Object.entries(visits)) {
    await api.create({ custom_alias: code, tags: count % 2 ? ["odd"] : [] });
    await inParallel(count, () => server.visit(`/${code}`));
  }
  await api.remove("gone");
  await counted(api, 10);

  const lately = `from=${new Date(Date.now() - 3_600_000).toISOString()}`;
  for (const period of ["", lately]) {
    const { items } = await get(api, `/v1/stats/top?limit=2&${period}`);
    assert.deepEqual(
      items.map(({ code, clicks }) => `${code} ${clicks}`),
      ["three 3", "two 2"],
    );
    assert.equal((await get(api, `/v1/stats/totals?tag=odd&${period}`)).clicks, 4);
    assert.equal((await get(api, `/v1/stats/totals?domain=${items[0].domain}&${period}`)).clicks, 10);
  }
  assert.deepEqual((await get(api, "/v1/stats/top?from=2040-01-01T00:00:00Z")).items, []);
  for (const nothing of ["tag=unused", "domain=nowhere.example"]) {
    assert.equal((await get(api, `/v1/stats/totals?${nothing}`)).clicks, 0);
  }
});

test("the top list is full however many of its leaders were deleted", async (t) => {
  const { server, api } = await startCurto(t);
  for (let i = 0; i < 10; i++) {
    await api.create({ custom_alias: `gone${i}` });
    await inParallel(2, () => server.visit(`/gone${i}`));
    await api.remove(`gone${i}`);
  }
  await api.create({ custom_alias: "kept" });
  await server.visit("/kept");
  await counted(api, 21);
  assert.equal((await get(api, "/v1/stats/top?limit=1")).items[0].code, "kept");
});

test("raw clicks stream as CSV, in which a visitor's text cannot become a formula", async (t) => {
  const { server, api } = await startCurto(t);
  const many = await api.create();
  const odd = await api.create();
  await inParallel(4500, () => server.visit(`/${many.code}`));
  // uap-core takes this kind of app's name from the user agent itself.
  await server.visit(`/${odd.code}`, { "user-agent": "+SUM/1 CFNetwork/1", referer: "https://-2-3.example/" });
  await counted(api, 4501);

  const reply = await api.get("/v1/stats/clicks");
  assert.equal(reply.headers["transfer-encoding"], "chunked");
  const [head, first, ...rest] = reply.text.trimEnd().split("\r\n");
  assert.equal(head, "time,short_url,bot,country,device,browser,system,referrer");
  assert.equal(first.replace(/^\d{4}-.{14}Z/, ""), `,${many.short_url},false,,desktop,Firefox,Linux,`);
  assert.equal(rest.length, 4500);
  const own = (await api.get(`/v1/links/${odd.code}/stats/clicks`)).text.trimEnd().split("\r\n");
  assert.equal(own.length, 2);
  assert.match(own[1], /,'\+SUM,.*,'-2-3\.example$/);
});

test("a clean stop loses no click, and nodes agree on who a visitor is", async (t) => {
  const { install, server, api, key } = await startCurto(t);
  const { code } = await api.create();
  const redirecting = await install.serve({ roles: "redirect" });
  for (const node of [server, redirecting]) {
    await inParallel(500, (i) => node.visit(`/${code}`, { "x-forwarded-for": `203.0.113.${i % 5}` }));
    await node.stop();
  }
  const stats = await counted((await install.serve()).api(key), 1000);
  // Two of the five may share a register, once in 3,000 runs.
  assert.ok(stats.uniques === 5 || stats.uniques === 4, `${stats.uniques} visitors`);
});

test("kill -9 loses no click that reached the log, and counts none twice", async (t) => {
  const { install, server, api, key } = await startCurto(t);
  const { code } = await api.create();
  let node = server;
  for (let round = 1; round <= 5; round++) {
    await inParallel(300, () => node.visit(`/${code}`));
    await eventually(async () => assert.equal(await node.metric("curto_clicks_logged_total", key), 300));
    await node.kill();
    node = await install.serve();
  }
  assert.equal((await counted(node.api(key), 1500)).devices[0].clicks, 1500);
});

test("no address, user agent or referring path reaches a file or the log", sqliteOnly, async (t) => {
  const { install, server, api } = await startCurto(t, { "log.level": "debug" });
  const { code } = await api.create();
  const headers = { "user-agent": `${IPHONE} Marker/77`, referer: "https://from.example/private" };
  await server.visit(`/${code}`, { ...headers, "x-forwarded-for": "93.184.216.34" });
  await counted(api, 1);
  const files = readdirSync(install.data).map((name) => readFileSync(path.join(install.data, name)));
  const all = Buffer.concat([...files, Buffer.from(server.log)]);
  assert.ok(all.includes("from.example"));
  for (const secret of ["93.184.216.34", Buffer.from([93, 184, 216, 34]), "Marker", "AppleWebKit", "/private"]) {
    assert.ok(!all.includes(secret), `${secret} was stored`);
  }
});

test("settings for clicks that cannot work stop the start, by name", sqliteOnly, async (t) => {
  const install = await Install.create(t);
  for (const [name, value] of [
    ["clicks.log", "amqp://127.0.0.1"],
    ["clicks.log", "kafka://127.0.0.1:1/clicks?no.such=1"],
    ["clicks.log", "kafka://127.0.0.1:1"],
    ["clicks.statistics", "mysql://127.0.0.1"],
    ["retention.minutes", "2y"],
  ]) {
    const { status, stderr } = await install.run(["serve"], { settings: { listen: "127.0.0.1:0", [name]: value } });
    assert.notEqual(status, 0);
    assert.ok(stderr.includes(name), stderr);
  }
});
