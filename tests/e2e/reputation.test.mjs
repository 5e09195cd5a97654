import assert from "node:assert/strict";
import { test } from "node:test";
import { items } from "./support/accounts.mjs";
import { EASY_PUBLIC, Stranger } from "./support/altcha.mjs";
import { assertProblem, eventually, linkPath, startCurto } from "./support/curto.mjs";
import { decide } from "./support/moderation.mjs";
import { addEntry, assertRefuses, ENTRIES, newcomer, startWithLists, warned } from "./support/reputation.mjs";
import { startWebRisk } from "./support/servers/google.mjs";

const SIGNUP = { "accounts.signup": true };

test("the narrowest entry of the operator's decides, and an allowed URL passes the feeds", async (t) => {
  const { api, install } = await startWithLists(t, ["fed.example.org"]);
  const denied = await addEntry(api, "deny", "HTTPS://Example.NET./", "Spam");
  assert.deepEqual([denied.pattern, denied.note], ["example.net", "Spam"]);
  await addEntry(api, "allow", "docs.example.net");
  await addEntry(api, "deny", "docs.example.net/eve/");
  await addEntry(api, "deny", "*.zip");
  await addEntry(api, "deny", "2606:2800::1");
  await addEntry(api, "allow", "fed.example.org/fine");
  await assertRefuses(
    api,
    ["www.example.net/a", "docs.example.net/eve/x", "a.b.zip", "http://[2606:2800:0::1]/", "fed.example.org/other"],
    ["docs.example.net/bob/x", "example.com/a.zip", "fed.example.org/fine?x", "myexample.net"],
  );
  assert.match((await install.run(["shorten", "example.net"])).stderr, /deny list/);

  const lookUp = (long_url) => api.expect(200, "POST", "/v1/reputation/lookup", { long_url });
  assert.deepEqual(await lookUp("a.example.net"), { refused: true, entry: denied, blocklist: null });
  assert.match((await lookUp("fed.example.org")).blocklist, /list\.txt$/);
  assert.deepEqual(await lookUp("example.com"), { refused: false, entry: null, blocklist: null });

  const patterns = async (query) => (await items(api, `${ENTRIES}?${query}`)).map(({ pattern }) => pattern);
  assert.deepEqual(await patterns("list=allow"), ["fed.example.org/fine", "docs.example.net"]);
  assert.deepEqual(await patterns("list=deny&q=.NET"), ["docs.example.net/eve/", "example.net"]);
  const { next_cursor } = await api.expect(200, "GET", `${ENTRIES}?limit=5`);
  assert.deepEqual(await patterns(`cursor=${next_cursor}`), ["example.net"]);

  await api.expect(204, "DELETE", `${ENTRIES}/${denied.id}`);
  await assertRefuses(api, [], ["www.example.net/a"]);
  assertProblem(await api.delete(`${ENTRIES}/${denied.id}`), 404);
  const log = await items(api, "/v1/audit?scope=install");
  assert.deepEqual([log[0].action, log[0].before.pattern], ["list_entry.removed", "example.net"]);
});

test("an entry that is no pattern, or is there already, is refused", async (t) => {
  const { api } = await startCurto(t);
  await addEntry(api, "deny", "example.net");
  assertProblem(await api.post(ENTRIES, { list: "allow", pattern: "http://EXAMPLE.net" }), 409, { detail: /deny/ });
  assertProblem(await api.post(ENTRIES, { list: "grey", pattern: "example.org" }), 422, { field: "list" });
  assertProblem(await api.get(`${ENTRIES}?list=grey`), 422, { field: "list" });
  const tooLong = `a.org/${"x".repeat(2000)}`;
  for (const pattern of [
    "",
    "com",
    "...",
    "a b.org",
    "ftp://a.org",
    "1.2.3.0/24",
    "3.14",
    "a.org/*",
    "a*.org",
    tooLong,
  ]) {
    assertProblem(await api.post(ENTRIES, { list: "deny", pattern }), 422, { field: "pattern" });
  }
});

test("an entry reaches other nodes, and a worker stops the stored links that it covers", async (t) => {
  const { api, install, key, server } = await startCurto(t, { roles: "redirect,api" });
  const other = (await install.serve()).api(key);
  await install.serve({ roles: "worker" });
  const link = await other.create({ long_url: "https://www.example.net/a" });
  await addEntry(api, "deny", "example.net");
  await eventually(() => assertRefuses(other, ["https://example.net/b"]));
  await warned(api, link, "list");
  await eventually(async () => assert.equal((await server.visit(`/${link.code}`)).headers.location, undefined));
  await addEntry(api, "allow", "www.example.net");
  await eventually(async () => assert.equal(await server.follow(`/${link.code}`), link.long_url));
});

test("a rescan begins with the popular links", async (t) => {
  const { api, server } = await startCurto(t);
  const links = await api.bulk(Array.from({ length: 5 }, () => ({ long_url: "https://example.net/" })));
  for (const index of [3, 3, 1]) await server.visit(`/${links[index].code}`);
  await eventually(async () => assert.equal((await api.stats()).clicks, 3));
  await addEntry(api, "deny", "example.net");
  for (const link of links) await warned(api, link, "list");
  const flagged = (await items(api, "/v1/audit")).filter(({ action }) => action === "link.flagged").reverse();
  assert.deepEqual(
    flagged.map(({ after }) => after.code),
    [3, 1, 0, 2, 4].map((index) => links[index].code),
  );
});

const SUSPECT = [
  "http://93.184.216.34/",
  "https://bit.ly/abc",
  "https://www.tinyurl.com/abc",
  "https://paypa1.com/",
  "https://www.pаypаl.com/",
  "https://rnicrosoft.net/",
  "https://paypal.com.example.net/",
  "https://apple-login.example.net/",
  "https://g1obex.com/",
  "https://exаmple.net/",
];
const ORDINARY = [
  "https://www.paypal.com/",
  "https://accounts.google.co.uk/",
  "https://apple.stackexchange.com/",
  "https://login.microsoftonline.com/",
  "https://münchen.de/",
  "https://пример.рф/",
  "https://東京tower.jp/",
  "https://example.com/paypa1",
];

test("signs put a warning before a new account's link, and never before a trusted one's", async (t) => {
  const { api, install, server } = await startCurto(t, { ...SIGNUP, "aliases.protected_names": "Globex" });
  const flaggedOf = async (caller, urls) => {
    const links = await caller.bulk(urls.map((long_url) => ({ long_url })));
    const statuses = await Promise.all(links.map(async ({ code }) => (await caller.server.visit(`/${code}`)).status));
    return urls.filter((_, index) => statuses[index] !== 302);
  };
  const stranger = await newcomer(server);
  assert.deepEqual(await flaggedOf(stranger, [...SUSPECT, ...ORDINARY]), SUSPECT);
  const aged = stranger.at({ server: await install.serve({ "abuse.new_account_age": 0 }) });
  for (const trusted of [api, server.api(await install.key({ workspace: "team" })), aged]) {
    assert.deepEqual(await flaggedOf(trusted, SUSPECT), []);
  }

  const link = await stranger.create();
  const rules = [{ devices: ["mobile"], destinations: [{ long_url: SUSPECT[0] }] }];
  assert.equal((await stranger.edit(link.code, { rules })).warning.source, "signs");
  await stranger.edit(link.code, { rules: [] });
  await warned(stranger, link, null);
  await addEntry(api, "allow", "bit.ly");
  assert.deepEqual(await flaggedOf(stranger, SUSPECT.slice(0, 2)), SUSPECT.slice(0, 1));
});

test("an entry that came and went between two rescans starts one, since it may have flagged links", async (t) => {
  const { api, install, key } = await startCurto(t, { roles: "api" });
  await api.create();
  const { id } = await addEntry(api, "deny", "example.net");
  await api.expect(204, "DELETE", `${ENTRIES}/${id}`);
  const worker = await install.serve({ roles: "api,worker" });
  await eventually(async () => assert.ok((await worker.metric("curto_links_rescanned_total", key)) > 0));
});

test("signs come back when the warning that stood in their place goes", async (t) => {
  const google = await startWebRisk(t);
  google.seconds = 2;
  const { api, server } = await startCurto(t, { ...SIGNUP, ...EASY_PUBLIC, ...google.settings });
  const [stranger, visitor] = [await newcomer(server), new Stranger(server)];
  const long_url = "https://paypa1.com/";
  const [theirs, cleared] = await stranger.bulk([{ long_url }, { long_url }]);
  const anonymous = (await visitor.send(await visitor.solve(), { long_url })).body;
  await decide(api, "clear", cleared.code);
  const links = [theirs, anonymous, cleared, await api.create({ long_url })];
  const caseOf = ({ code }) => api.expect(200, "GET", `/v1/moderation/case?link=${code}`);
  const sourceOf = async (link) => (await caseOf(link)).link.warning?.source ?? null;
  const settle = (sources) => eventually(async () => assert.deepEqual(await Promise.all(links.map(sourceOf)), sources));

  const { id } = await addEntry(api, "deny", "paypa1.com");
  await settle(["list", "list", "list", "list"]);
  await api.expect(204, "DELETE", `${ENTRIES}/${id}`);
  await settle(["signs", "signs", null, null]);

  await stranger.edit(theirs.code, { long_url: "https://bit.ly/abc" });
  await eventually(async () => assert.match((await caseOf(theirs)).warning_detail, /another shortener/));
  assert.equal((await stranger.edit(cleared.code, { long_url: "https://bit.ly/abc" })).warning.source, "signs");

  // While the provider is down, so that it lists the link only once that is stored.
  google.list("https://bit.ly/bad");
  google.answer = (response) => response.writeHead(500).end();
  const listed = await stranger.create({ long_url: "https://bit.ly/bad" });
  google.answer = google.working;
  await warned(stranger, listed, "web_risk");
  google.threats.clear();
  await warned(stranger, listed, "signs");
});

test("a domain's takedowns flag new links to it, sooner for a new account", async (t) => {
  const { api, install, server } = await startCurto(t, SIGNUP);
  const stranger = await newcomer(server);
  const aged = stranger.at({ server: await install.serve({ "abuse.new_account_age": 0 }) });
  const takeDown = async (count) => {
    const links = await api.bulk(Array.from({ length: count }, (_, i) => ({ long_url: `https://s${i}.example.net/` })));
    for (const { code } of links) await api.expect(200, "POST", `${linkPath(code)}/takedown`, { reason: "Spam" });
  };
  const sourceFor = async (caller, long_url = "https://new.example.net/") =>
    (await caller.create({ long_url })).warning?.source;

  await takeDown(2);
  assert.equal(await sourceFor(stranger), undefined);
  await takeDown(1);
  await eventually(async () => assert.equal(await sourceFor(stranger), "history"));
  assert.equal(await sourceFor(stranger, "https://example.org/"), undefined);
  assert.equal(await sourceFor(aged), undefined);
  await takeDown(7);
  await eventually(async () => assert.equal(await sourceFor(aged), "history"));
  assert.equal(await sourceFor(api), undefined);
});
