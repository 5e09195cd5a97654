import assert from "node:assert/strict";
import { readdirSync, rmSync, truncateSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { assertProblem, eventually, Install, linkPath, sqliteOnly, startCurto } from "./support/curto.mjs";
import { assertRefuses, sources, startWithLists, warned, writeList } from "./support/reputation.mjs";
import { answerWith, neverAnswer, startSite } from "./support/site.mjs";

const BAD = "https://shared.example.net/~eve/login.php";
const OTHER = "https://other.example.net/";

test("a listed URL is refused in any spelling, and its neighbours are not", sqliteOnly, async (t) => {
  const listed = [
    BAD,
    "http://93.184.216.34/bin.sh",
    "http://[2606:2800:0:0::1]/x",
    "https://forms.example.net/view?id=7",
    "https://files.example.net/eve/",
    "HTTP://BÜCHER.example.net:80/a b/é",
    "http://odd.example.net//%257Eeve/./x/../y#top",
    "whole.example.net",
    "github.io",
  ];
  const { api } = await startWithLists(t, [listed.join("\n")]);
  const spellings = [
    BAD,
    "http://shared.example.net/~eve/login.php",
    "shared.example.net/~eve/login.php",
    "HTTPS://SHARED.Example.NET/~eve/login.php",
    "https://shared.example.net./~eve/login.php",
    "https://.shared..example.net../~eve/login.php",
    "https://shared.example.net:8443/~eve/login.php",
    "https://www.shared.example.net/~eve/login.php",
    "https://%73hared。example.net/~eve/login.php",
    "https://shared.example.net/%7eeve/%6C%6fgin%2Ephp",
    "https://shared.example.net/%25%37%45eve%252Flogin.php",
    `https://shared.example.net/%${"25".repeat(5000)}7Eeve/login.php`,
    "https://shared.example.net/a/../~eve/./login.php",
    "https://shared.example.net/a/%252e%252E/~eve/login.php",
    "https://shared.example.net///~eve\\\\login.php",
    "https://shared.example.net/~eve/lo\tgin.php",
    `${BAD}?utm_source=x`,
    `${BAD}?`,
    `${BAD}#top`,
    ...["1572395042", "0x5db8d822", "0135.0270.0330.042", "93.184.55330", "93.184.216.34.", "[::ffff:5db8:d822]"].map(
      (host) => `https://${host}/bin.sh`,
    ),
    "http://[64:ff9b::93.184.216.34]/bin.sh",
    "http://[2606:2800:0000::0001]/x",
    "https://forms.example.net/view?id=%37",
    "https://forms.example.net/view?id=7&utm_source=x",
    "https://files.example.net/eve/a/b/c.exe?d",
    "https://xn--bcher-kva.example.net/a%20b/%c3%a9",
    "https://odd.example.net/~eve/y",
    "https://a.b.c.d.e.f.whole.example.net/any/page",
  ];
  await assertRefuses(api, spellings, [
    "https://shared.example.net/",
    "https://shared.example.net/~eve/",
    "https://shared.example.net/~bob/login.php",
    "https://shared.example.net/~eve/login.php5",
    "https://shared.example.net/~eve/Login.php",
    "https://shared.example.net/?/~eve/login.php",
    "https://unshared.example.net/~eve/login.php",
    "https://example.net/~eve/login.php",
    `https://example.com/?next=${BAD}`,
    "http://93.184.216.34/",
    "http://93.184.216.35/bin.sh",
    "https://forms.example.net/view",
    "https://forms.example.net/view?id=77",
    "https://files.example.net/evelyn/",
    "https://whole.example.net.example.com/",
    "https://someone.github.io/",
  ]);
});

test("every destination of a link is checked, on create and on edit", async (t) => {
  const { api } = await startWithLists(t, [BAD]);
  const split = { rules: [{ destinations: [{ long_url: OTHER }, { long_url: BAD }] }] };
  const { code } = await api.create();
  for (const [fields, field] of [
    [{ long_url: BAD }, "long_url"],
    [{ long_url: OTHER, ...split }, "rules"],
  ]) {
    assertProblem(await api.post("/v1/links", fields), 422, { field, detail: /blocklist/ });
    assertProblem(await api.patch(linkPath(code), fields), 422, { field, detail: /blocklist/ });
  }
  assert.equal((await api.link(code)).long_url, "https://example.com/");
});

const URLHAUS = `################\r
# id,dateadded,url,url_status,last_online,threat,tags,urlhaus_link,reporter\r
"31","2027-01-01 10:00:00","http://a.example.net/x,y","online","","malware_download","elf,mips","https://urlhaus.example.org/url/31/","anonymous"\r
32.0;2027-01-01;http://a.example.net/resaved;online
`;
const PHISHTANK = `phish_id,url,phish_detail_url,submission_time,verified,verification_time,online,target
8,"http://b.example.net/?to=""x"",y",https://phishtank.example.org/detail?id=8,2027-01-01T10:00:00+00:00,yes,,yes,"Bank, Inc."
9,http://c.example.net/c,https://phishtank.example.org/detail?id=9,2027-01-01T10:00:00+00:00,yes,,yes,Other
`;
const HOSTS = `127.0.0.1 localhost
127.0.0.1 localhost.localdomain
255.255.255.255 broadcasthost
fe80::1%lo0 localhost
0.0.0.0 0.0.0.0
0.0.0.0\td.example.net e.example.net # see http://example.com/
`;

test("each kind of feed is read, plain, gzipped or as Windows saves it", sqliteOnly, async (t) => {
  const { api, server } = await startWithLists(t, [
    URLHAUS,
    Buffer.concat([gzipSync(PHISHTANK.slice(0, 150)), gzipSync(PHISHTANK.slice(150))]),
    HOSTS,
    Buffer.from("\uFEFFMy list\r\n\r\n  f.example.net/é  # why\r\n93.184.216.0/24\r\n*.g.example.net", "utf16le"),
    "\uFEFFNote;URL\rsee http://example.com/;h.example.net/h\r;;\r",
  ]);
  await assertRefuses(
    api,
    [
      "http://a.example.net/x,y",
      "http://a.example.net/resaved",
      'http://b.example.net/?to="x",y',
      "http://c.example.net/c",
      "https://d.example.net/any",
      "https://e.example.net/",
      "https://f.example.net/é",
      "https://www.g.example.net/",
      "https://h.example.net/h",
    ],
    [
      "http://a.example.net/x",
      "https://urlhaus.example.org/url/31/",
      "https://phishtank.example.org/detail?id=9",
      "https://www.d.example.net/",
      "http://93.184.216.0/24",
      "http://example.com/",
    ],
  );
  const counts = (await sources(api)).blocklists.map(({ entries, skipped_lines }) => `${entries} ${skipped_lines}`);
  assert.deepEqual(counts, ["2 0", "2 0", "2 0", "2 2", "1 0"]);
  assert.match(server.log, /list3\.txt has 2 lines that are no entries.*line 1\b/);
});

test("a long list holds from the first create, and for commands", sqliteOnly, async (t) => {
  const lines = Array.from({ length: 30_000 }, (_, index) => `https://site${index}.example.net/page`);
  const { api, install } = await startWithLists(t, [[...lines, BAD].join("\n")]);
  await assertRefuses(api, [BAD], [OTHER]);
  const { status, stderr } = await install.run(["shorten", BAD]);
  assert.equal(status, 1);
  assert.match(stderr, /blocklist/);
});

test("a file that is absent or cannot be understood is named, and lets nothing through", sqliteOnly, async (t) => {
  const install = await Install.create(t, { listen: "127.0.0.1:0" });
  for (const [content, cause] of [
    [undefined, /No such file/],
    ["<!doctype html>\nwindow.location", /HTML or JSON/],
    ['[{"url":"http://a.example.net/"}]', /HTML or JSON/],
    ["one\ntwo words\n", /line 1 is no URL/],
    [gzipSync(BAD).subarray(0, -6), /cut short/],
    ["BZh91AY&SY", /bzip2/],
  ]) {
    const file = content === undefined ? "absent.txt" : writeList(install, content);
    const { status, stderr } = await install.run(["shorten", OTHER], { settings: { "abuse.blocklists": file } });
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
  const settings = { "abuse.blocklists": "absent.txt", roles: "api,worker" };
  const { status, stderr } = await install.run(["serve"], { settings });
  assert.notEqual(status, 0);
  assert.match(stderr, /abuse\.blocklists names absent\.txt/);
});

test("a node that redirects starts without a file, and makes no link until that is there", async (t) => {
  const { api, install, key } = await startWithLists(t, ["other.example.net/?id=7"]);
  const { code } = await api.create({ long_url: OTHER });
  const lists = { "abuse.blocklists": `${install.settings["abuse.blocklists"]},late.txt` };
  const whole = await install.serve(lists);
  for (const node of [whole, await install.serve({ ...lists, roles: "redirect" })]) {
    assert.equal(await node.follow(`/${code}`), OTHER);
    await eventually(async () => assert.equal(await node.follow(`/${code}?id=7`), 403));
    await eventually(() => assert.match(node.log, /late\.txt is not in use.*No such file/));
  }
  assertProblem(await whole.api(key).post("/v1/links", { long_url: BAD }), 503, { detail: /blocklist/ });
  writeList(install, BAD, "late.txt");
  await eventually(() => assertRefuses(whole.api(key), [BAD], [OTHER]));
});

test("a file that is past a limit is refused before its first line is parsed", sqliteOnly, async (t) => {
  const install = await Install.create(t);
  // A parser would stop at this with another message.
  const start = "<html>\n";
  const huge = writeList(install, start, "huge.txt");
  truncateSync(huge, 3 * 2 ** 30);
  const million = gzipSync("\n".repeat(1_000_000));
  const long = writeList(install, Buffer.concat([gzipSync(start), ...Array(20).fill(million)]), "long.gz");
  for (const [file, cause] of [
    [huge, /limit of 2 GB/],
    [long, /limit of 20 million lines/],
  ]) {
    assert.match((await install.run(["shorten", OTHER], { settings: { "abuse.blocklists": file } })).stderr, cause);
  }
});

test("a path in the settings file starts from that file's folder", sqliteOnly, async (t) => {
  const [install, elsewhere] = [await Install.create(t), await Install.create(t)];
  writeList(elsewhere, BAD);
  const config = writeList(elsewhere, 'abuse.blocklists = ["list.txt"]', "curto.toml");
  assert.match((await install.run(["shorten", BAD], { settings: { config } })).stderr, /is blocked/);
});

test("stored links are stopped when a file gains an entry, and work again when it goes", async (t) => {
  const { api, install, server } = await startWithLists(t, ["# nothing yet\n"]);
  const filler = await api.bulk(Array.from({ length: 300 }, () => ({ long_url: OTHER })));
  const direct = await api.create({ long_url: `${BAD}?a=1` });
  const byRule = await api.create({ rules: [{ devices: ["mobile"], destinations: [{ long_url: BAD }] }] });
  const resting = await api.create({ long_url: BAD });
  await api.edit(resting.code, { status: "disabled" });
  assert.equal(await server.follow(`/${direct.code}`), `${BAD}?a=1`);

  const file = writeList(install, BAD);
  for (const link of [direct, byRule]) await warned(api, link, "list");
  const page = await server.visit(`/${direct.code}`);
  assert.equal(page.headers.location, undefined);
  assert.doesNotMatch(page.text, /Google/);
  assert.equal(await server.follow(`/${filler[0].code}`), OTHER);
  await api.edit(resting.code, { status: "active" });
  await warned(api, resting, "list");
  await api.edit(byRule.code, { rules: [] });
  await warned(api, byRule, null);

  rmSync(file);
  await eventually(() => assert.match(server.log, /stays as it was/));
  await assertRefuses(api, [BAD]);
  writeList(install, "");
  await warned(api, direct, null);
  assert.equal(await server.follow(`/${direct.code}`), `${BAD}?a=1`);
});

test(
  "a download keeps its last good copy through faults and restarts, and its key to itself",
  sqliteOnly,
  async (t) => {
    const mirror = await startSite(t, (response) => response.end(gzipSync(BAD)));
    const site = await startSite(t, (response) => response.writeHead(302, { location: mirror.url }).end(OTHER));
    const settings = {
      "abuse.blocklists": `${site.url}/s3cret/recent.csv?key=s3cret`,
      "abuse.blocklist_refresh": "1s",
    };
    const { api, install, key, server } = await startCurto(t, settings);
    await eventually(() => assertRefuses(api, [BAD], [OTHER]));
    assert.match(site.requests[0].headers["user-agent"], /^curto\//);

    const cutOff = (response) =>
      response.writeHead(200, { "content-length": 999 }).write(OTHER, () => response.destroy());
    for (const [answer, cause] of [
      [answerWith(509), /answered 509/],
      [answerWith(200), /empty/],
      [(response) => response.end(`<html>\n${OTHER}\n</html>`), /HTML/],
      [(response) => response.end("Too many downloads.\nSee our terms at\nexample.org"), /Most of its lines/],
      [cutOff, /request failed/],
    ]) {
      site.answer = answer;
      await eventually(async () => assert.match((await sources(api)).blocklists[0].problem, cause));
      await assertRefuses(api, [BAD], [OTHER]);
    }
    const metrics = await server.request("GET", "/metrics", { headers: { authorization: `Bearer ${key}` } });
    assert.doesNotMatch(server.log + metrics.text + JSON.stringify(await sources(api)), /s3cret/);

    site.answer = neverAnswer;
    const calls = site.requests.length;
    await eventually(() => assert.ok(site.requests.length > calls));
    await server.stop();
    assert.equal(readdirSync(path.join(install.data, "blocklists")).length, 1);
    assert.match((await install.run(["shorten", BAD])).stderr, /is blocked/);

    const callsBefore = site.requests.length;
    const again = await install.serve({ "abuse.blocklist_refresh": "1h" });
    await assertRefuses(again.api(key), [BAD], [OTHER]);
    await again.stop();
    assert.equal(site.requests.length, callsBefore);

    site.answer = (response) => response.end(OTHER);
    const third = (await install.serve()).api(key);
    await eventually(() => assertRefuses(third, [OTHER], [BAD]));
  },
);

test("a feed that has never answered stops no create, and a command downloads one itself", sqliteOnly, async (t) => {
  const site = await startSite(t, neverAnswer);
  const { api, install, server } = await startCurto(t, { "abuse.blocklists": site.url });
  await api.create({ long_url: BAD });
  await server.stop();
  site.answer = (response) => response.end(BAD);
  assert.match((await install.run(["shorten", BAD])).stderr, /is blocked/);
  assert.deepEqual(readdirSync(path.join(install.data, "blocklists")), []);
});
