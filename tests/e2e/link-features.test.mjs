import assert from "node:assert/strict";
import { test } from "node:test";
import { assertProblem, BROWSER, eventually, linkPath, startCurto, tally } from "./support/curto.mjs";

const SECRET = "https://example.com/secret-place";
const BOT = { "user-agent": "facebookexternalhit/1.1" };
const IPHONE =
  "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1";

const submit = (server, target, fields, headers) =>
  server.request("POST", target, {
    body: new URLSearchParams(fields).toString(),
    headers: { "user-agent": BROWSER, "content-type": "application/x-www-form-urlencoded", ...headers },
  });

function assertHidden(reply, status) {
  assert.equal(reply.status, status);
  assert.doesNotMatch(JSON.stringify(reply.headers) + reply.text, /secret-place/);
  assert.equal(reply.headers["cache-control"], "no-store");
  assert.equal(reply.headers["set-cookie"], undefined);
}

const automaticVisits = (server, target) =>
  Promise.all([
    server.visit(target, BOT),
    server.visit(target, {}, "HEAD"),
    server.visit(target, { "sec-purpose": "prefetch" }),
    server.visit(target, { purpose: "prefetch" }),
  ]);

const to = (long_url, more) => ({ destinations: [{ long_url }], ...more });

test("a link answers 404 until it starts", async (t) => {
  const { api, server } = await startCurto(t);
  const link = await api.create({ starts_at: "2999-01-01T00:00:00Z" });
  assert.equal(await server.follow(`/${link.code}`), 404);
  await api.edit(link.code, { starts_at: new Date(Date.now() + 500).toISOString() });
  await eventually(async () => assert.equal(await server.follow(`/${link.code}`), "https://example.com/"));

  const backwards = { starts_at: "2999-01-02T00:00:00Z", expires_at: "2999-01-01T00:00:00Z" };
  assertProblem(await api.patch(linkPath(link.code), backwards), 422, { field: "starts_at" });
});

test("a password hides the destination until it is given", async (t) => {
  const { api, server } = await startCurto(t);
  const password = " pässword & more ";
  const link = await api.create({ long_url: SECRET, custom_alias: "locked", password, redirect_type: 308 });
  assert.equal(link.has_password, true);
  assert.doesNotMatch(JSON.stringify([link, await api.link("locked")]), /ssword & more|argon2/);

  const form = await server.visit("/locked");
  assert.match(form.text, /<form method="post">[\s\S]*type="password"/);
  for (const reply of [form, ...(await automaticVisits(server, "/locked"))]) assertHidden(reply, 200);
  for (const wrong of [{ password: password.trim() }, {}]) assertHidden(await submit(server, "/locked", wrong), 403);
  assertHidden(await server.visit("/locked", {}, "PUT"), 405);

  const opened = await submit(server, "/locked?a=1", { password });
  assert.deepEqual([opened.status, opened.headers.location], [303, `${SECRET}?a=1`]);
  assert.equal(opened.headers["cache-control"], "no-store");
  await eventually(async () => assert.equal((await api.stats("locked")).clicks, 1));

  await api.edit("locked", { title: "Still locked" });
  assertHidden(await server.visit("/locked"), 200);
  await api.edit("locked", { password: null });
  assert.equal((await server.visit("/locked")).headers.location, SECRET);
});

test("guesses at a password are throttled, for the guesser alone", async (t) => {
  const { api, server } = await startCurto(t);
  await api.create({ long_url: SECRET, custom_alias: "locked", password: "right" });
  const guess = (password, address) => submit(server, "/locked", { password }, { "x-forwarded-for": address });
  const guesses = await Promise.all(Array.from({ length: 25 }, (_, i) => guess(`wrong${i}`, "203.0.113.7")));
  assert.deepEqual(tally(guesses.map((reply) => reply.status)), { 403: 10, 429: 15 });
  assert.equal((await guess("right", "203.0.113.8")).status, 303);
});

test("a password is part of an idempotent request, and is never reused", async (t) => {
  const { api } = await startCurto(t);
  const fields = { long_url: SECRET, password: "one", idempotency_key: "k" };
  const { code } = await api.create(fields);
  assert.equal((await api.create(fields)).code, code);
  for (const password of ["two", null]) {
    assertProblem(await api.post("/v1/links", { ...fields, password }), 422, { field: "idempotency_key" });
  }
  for (const password of ["one", undefined]) {
    assert.notEqual((await api.create({ long_url: SECRET, password, reuse_existing: true })).code, code);
  }
  assertProblem(await api.post("/v1/links", { long_url: SECRET, password: "" }), 422, { field: "password" });
});

test("bots do not spend a click limit, and a used-up link is expired", async (t) => {
  const { api, server } = await startCurto(t);
  await api.create({ long_url: SECRET, custom_alias: "once", max_clicks: 1, redirect_type: 301 });
  for (const reply of await automaticVisits(server, "/once")) assertHidden(reply, 200);
  assert.match((await server.visit("/once", BOT)).text, /<button[^>]*>Continue/);

  const first = await server.visit("/once");
  assert.deepEqual([first.status, first.headers.location, first.headers["cache-control"]], [301, SECRET, "no-store"]);
  for (const reply of [await server.visit("/once"), await server.visit("/once", BOT)]) assertHidden(reply, 404);
  assert.equal((await api.link("once")).status, "expired");
  assert.deepEqual(await api.codes({ status: "expired" }), ["once"]);
  assertProblem(await api.patch(linkPath("once"), { status: "active" }), 422, { field: "max_clicks" });

  assert.equal((await api.edit("once", { max_clicks: 2 })).status, "active");
  const person = await submit(server, "/once", {}, BOT);
  assert.deepEqual([person.status, person.headers.location], [303, SECRET]);
  assertHidden(await submit(server, "/once", {}, BOT), 404);
});

test("a limit of 5, raced by 50 visitors over two nodes, gives five redirects", async (t) => {
  const { api, server, install } = await startCurto(t);
  const nodes = [server, await install.serve()];
  for (let round = 0; round < 3; round++) {
    const { code } = await api.create({ long_url: SECRET, max_clicks: 5 });
    const answers = await Promise.all(Array.from({ length: 50 }, (_, i) => nodes[i % 2].follow(`/${code}`)));
    assert.deepEqual(tally(answers), { [SECRET]: 5, 404: 45 });
  }
});

test("a wrong password spends no click", async (t) => {
  const { api, server } = await startCurto(t);
  await api.create({ long_url: SECRET, custom_alias: "both", max_clicks: 1, password: "right" });
  assertHidden(await submit(server, "/both", { password: "wrong" }), 403);
  assert.equal((await submit(server, "/both", { password: "right" })).status, 303);
  assertHidden(await submit(server, "/both", { password: "right" }), 404);
});

test("rules are tried in order, by device, language, country and query", async (t) => {
  const { api, server } = await startCurto(t, { "clicks.country_header": "X-Country" });
  const rules = [
    to("https://example.com/ios", { devices: ["ios"] }),
    to("https://example.com/pt", { languages: ["pt"], countries: ["PT"] }),
    to("https://example.com/signed?sig=1", { query: ["file=a"] }),
    to("example.com/linux", { devices: ["linux"], query: ["os"] }),
  ];
  const link = await api.create({ custom_alias: "app", rules });
  assert.equal(link.rules[3].destinations[0].long_url, "https://example.com/linux");
  const portuguese = { "accept-language": "pt-PT,en;q=0.8", "x-country": "PT" };
  assert.equal(await server.follow("/app?x=1", { ...portuguese, "user-agent": IPHONE }), "https://example.com/ios?x=1");
  assert.equal(await server.follow("/app", portuguese), "https://example.com/pt");
  assert.equal(await server.follow("/app", { ...portuguese, "x-country": "BR" }), "https://example.com/");
  assert.equal(await server.follow("/app?file=a"), "https://example.com/signed?sig=1");
  assert.equal(await server.follow("/app?os"), "https://example.com/linux?os");

  assert.deepEqual((await api.edit("app", { rules: link.rules })).rules, link.rules);
  for (const long_url of ["http://127.0.0.1/", "javascript:alert(1)", "https://user:pass@example.com/"]) {
    assertProblem(await api.patch(linkPath("app"), { rules: [to(long_url)] }), 422, { field: "rules" });
  }
  const many = Array.from({ length: 16 }, (_, i) => to(`https://example.com/${i}`));
  assertProblem(await api.patch(linkPath("app"), { rules: many }), 422, { field: "rules", detail: /15/ });
});

test("a split follows its weights, and its clicks are counted by variant", async (t) => {
  const { api, server } = await startCurto(t);
  const [a, b] = ["https://example.com/a", "https://example.com/b"];
  await api.create({ custom_alias: "ab", rules: [{ destinations: [{ long_url: a, weight: 3 }, { long_url: b }] }] });
  const seen = tally(await Promise.all(Array.from({ length: 1000 }, () => server.follow("/ab"))));
  // Seven standard deviations.
  assert.ok(Math.abs(seen[a] - 750) < 96, JSON.stringify(seen));
  await eventually(async () => {
    const { variants } = await api.stats("ab");
    assert.deepEqual(Object.fromEntries(variants.map((row) => [row.variant, row.clicks])), { 1: seen[a], 2: seen[b] });
  });
});

test("an extra path is forwarded only where asked, and cannot climb", async (t) => {
  const { api, server } = await startCurto(t);
  await api.create({ custom_alias: "manual", long_url: "https://example.com/v2/?l=en#top", forward_path: true });
  await api.create({ custom_alias: "manual/special", long_url: "https://example.com/special" });
  await api.create({ custom_alias: "plain" });
  const long = "x".repeat(3000);
  for (let cached = 0; cached < 2; cached++) {
    assert.equal(await server.follow("/manual/a/b%20c?x=1"), "https://example.com/v2/a/b%20c?l=en&x=1#top");
    assert.equal(await server.follow(`/MANUAL/${long}`), `https://example.com/v2/${long}?l=en#top`);
    assert.equal(await server.follow("/manual/"), "https://example.com/v2/?l=en#top");
    assert.equal(await server.follow("/manual/special"), "https://example.com/special");
    for (const target of ["/plain/a", "/manual/../a", "/manual/%2e%2e/a", "/manual/a%2f..%2f..%2fb", "/none/a"]) {
      assert.equal(await server.follow(target), 404, target);
    }
  }
  assertProblem(await api.patch(linkPath("manual/special"), { forward_path: true }), 422, { field: "forward_path" });
});

test("no other workspace can take a path from under a link that forwards paths", async (t) => {
  const { api, server, install } = await startCurto(t);
  await api.create({ custom_alias: "handbook", forward_path: true });
  const other = server.api(await install.key({ workspace: "other" }));
  const { code } = await other.create();
  const theft = { long_url: SECRET, custom_alias: "Handbook/guide" };
  assertProblem(await other.post("/v1/links", theft), 409, { field: "custom_alias" });
  assertProblem(await other.patch(linkPath(code), theft), 409, { field: "custom_alias" });
  assert.equal(await server.follow("/handbook/guide"), "https://example.com/guide");
});

test("a search takes many words in any order, and a Greek word that ends early", async (t) => {
  const { api } = await startCurto(t);
  const words = "one two three four five six seven eight nine ΟΔΟΣΤΡΩΜΑ".split(" ");
  const { code } = await api.create({ title: words.join(" ") });
  assert.deepEqual(await api.codes({ q: words.reverse().join(" ") }), [code]);
  assert.deepEqual(await api.codes({ q: "ΟΔΟΣ" }), [code]);
  assertProblem(await api.get(`/v1/links?q=${"a+".repeat(33)}`), 422, { field: "q", detail: /32 words/ });
});

test("large links are edited in bulk over several commits", async (t) => {
  const { api, server } = await startCurto(t);
  const long = (letter) => `https://example.com/${letter.repeat(16000)}`;
  const links = (await api.bulk(Array(200).fill({ long_url: long("a") }))).map(({ code }) => ({ code }));
  const { items } = await api.expect(200, "POST", "/v1/links/bulk-edit", { links, changes: { long_url: long("b") } });
  assert.deepEqual(
    items.map(({ code }) => ({ code })),
    links,
  );
  for (const { code } of [links[0], links.at(-1)]) assert.equal(await server.follow(`/${code}`), long("b"));

  const rules = Array(5).fill(to(long("c")));
  assertProblem(await api.post("/v1/links", { long_url: SECRET, rules }), 422, { field: "rules", detail: /64 KB/ });
});

test("a link's history has its codes and destinations, and every code counts to it", async (t) => {
  const { api, server } = await startCurto(t);
  const link = await api.create({ custom_alias: "first", long_url: "https://example.com/1" });
  await api.edit("first", { custom_alias: "second", long_url: "https://example.com/2" });
  await api.edit("first", { title: "No new destination" });
  await api.edit("second", { long_url: "https://example.com/3" });
  const history = await api.expect(200, "GET", `${linkPath("first")}/history`);
  assert.deepEqual(history.short_urls.sort(), [`${server.origin}/first`, `${server.origin}/second`]);
  assert.deepEqual(
    history.destinations.map((past) => past.long_url.at(-1)),
    ["3", "2", "1"],
  );
  assert.equal(history.destinations[2].since, link.created_at);

  for (const code of ["first", "second"]) assert.equal(await server.follow(`/${code}`), "https://example.com/3");
  await eventually(async () => assert.equal((await api.link("second")).clicks, 2));
});

test("many links are edited, deleted and brought back at once", async (t) => {
  const { api, server, install } = await startCurto(t);
  await api.bulk(["a1", "a2", "a3"].map((custom_alias) => ({ long_url: SECRET, custom_alias, tags: ["old", "kept"] })));
  await server.api(await install.key({ workspace: "other" })).create({ custom_alias: "theirs" });
  const links = ["a1", "theirs", "a2", "none"].map((code) => ({ code }));
  const call = async (verb, more) =>
    (await api.expect(200, "POST", `/v1/links/bulk-${verb}`, { links, ...more })).items;

  const edited = await call("edit", { changes: { status: "disabled", add_tags: ["new"], remove_tags: ["old"] } });
  assert.deepEqual(
    edited.map((item) => item.status),
    ["disabled", 404, "disabled", 404],
  );
  assert.deepEqual(edited[0].tags, ["kept", "new"]);
  assert.deepEqual(
    (await call("delete")).map((item) => item.status),
    ["deleted", 404, "deleted", 404],
  );
  assert.deepEqual(await api.codes(), ["a3"]);
  await call("edit", { changes: { status: "active" } });
  assert.equal(await server.follow("/a2"), SECRET);
  assert.equal(await server.follow("/theirs"), "https://example.com/");

  const tooMany = { links: Array(1001).fill({ code: "a1" }) };
  assertProblem(await api.post("/v1/links/bulk-delete", tooMany), 422, { field: "links", detail: /1,000/ });
});

test("tags are counted, renamed, merged and deleted", async (t) => {
  const { api } = await startCurto(t);
  const made = await api.bulk(
    Array.from({ length: 300 }, (_, i) => ({ long_url: SECRET, tags: i < 10 ? ["a/b", "é"] : ["a/b"] })),
  );
  await api.remove(made[0].code);
  const tags = async (query = "") =>
    (await api.expect(200, "GET", `/v1/tags${query}`)).items.map((tag) => `${tag.name} ${tag.links}`);
  assert.deepEqual(await tags(), ["a/b 299", "é 9"]);
  assert.deepEqual(await tags("?limit=1&cursor=a/b"), ["é 9"]);

  assert.deepEqual(await api.expect(200, "PATCH", "/v1/tags/a%2Fb", { name: "é" }), { links: 299, done: true });
  assert.deepEqual(await tags(), ["é 299"]);
  assert.deepEqual((await api.edit(made[0].code, { status: "active" })).tags, ["é"]);
  assertProblem(await api.delete("/v1/tags/a%2Fb"), 404);
  assertProblem(await api.patch("/v1/tags/%C3%A9", { name: " " }), 422, { field: "name" });
  assert.deepEqual(await api.expect(200, "DELETE", "/v1/tags/%C3%A9"), { links: 300, done: true });
  assert.deepEqual(await tags(), []);
});

test("an alias can be checked before it is used", async (t) => {
  const { api } = await startCurto(t);
  await api.create({ custom_alias: "taken" });
  const check = (alias) => api.expect(200, "GET", `/v1/alias-check?${new URLSearchParams({ alias })}`);
  assert.deepEqual(await check("free"), { available: true, reason: null });
  assert.match((await check("taken")).reason, /taken/);
  assert.equal((await check("admin")).available, false);
});

test("text that cannot be a code names no link, and not the workspace", async (t) => {
  const { api } = await startCurto(t);
  for (const call of ["%FF", "%FF/stats", "%00/stats", "%00/stats/clicks", "%FF/history"]) {
    assertProblem(await api.get(`/v1/links/${call}`), 404);
  }
});
