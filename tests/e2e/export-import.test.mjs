// Importing curto's own export. transfer/round-trip.test.mjs has the property that nothing is lost.
import assert from "node:assert/strict";
import { truncateSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { eventually, Install, linkPath, startCurto } from "./support/curto.mjs";
import { clicksLine, importText, linkLine, linksIn, parseLines, toExport } from "./support/exports.mjs";

const GO = "go.example.org";
const DAY = new Date(Date.now() - 3 * 86_400_000);
DAY.setUTCHours(0, 0, 0, 0);
const history = (clicks) => [clicksLine("all", undefined, clicks), clicksLine("day", DAY, clicks)];

async function mustImport(install, text, ...flags) {
  const { status, stdout, stderr } = await importText(install, text, ...flags);
  assert.equal(status, 0, stdout + stderr);
}

async function upload(api, text) {
  const reply = await api.post("/v1/import", text, { "content-type": "application/octet-stream" });
  assert.deepEqual([reply.status, reply.body.problem], [200, null]);
  return reply.body;
}

for (const format of ["jsonl", "csv"]) {
  test(`I1: ${format} keeps domains, codes, destinations, expiries and times of creation`, async (t) => {
    const [from, to] = [
      await startCurto(t, { url: "https://s.example.org" }),
      await startCurto(t, { url: "https://s.example.org" }),
    ];
    for (const { api } of [from, to]) await api.expect(201, "POST", "/v1/domains", { name: GO });
    await from.api.create({ expires_at: "2090-01-01T00:00:00.123Z", title: "=1+1", tags: ["a", "b"] });
    await from.api.create({ custom_alias: "🍕", domain: GO, long_url: "https://example.com/pizza?a=1,2" });
    await from.api.create({ custom_alias: "🍕" });
    await mustImport(to.install, (await from.api.get(`/v1/export?format=${format}`)).text);

    const facts = async ({ api }) => (await api.list()).map(({ custom_alias, ...link }) => link);
    assert.deepEqual(await facts(to), await facts(from));
    assert.equal(
      await to.server.follow(`/${encodeURIComponent("🍕")}`, { host: GO }),
      "https://example.com/pizza?a=1,2",
    );
  });
}

test("a password goes on working from an owner's export, and from any other its link arrives disabled", async (t) => {
  const { install, server, api } = await startCurto(t);
  await api.create({ custom_alias: "locked", password: "open sesame" });
  const viewer = server.api(await install.key({ workspace: "default", role: "viewer" }));
  const form = { headers: { "content-type": "application/x-www-form-urlencoded" }, body: "password=open+sesame" };
  for (const [reply, status] of [
    [await api.get("/v1/export"), 303],
    [await viewer.get("/v1/export"), 404],
    [await api.get("/v1/export?format=csv"), 404],
  ]) {
    const to = await Install.create(t);
    await mustImport(to, reply.text);
    const next = await to.serve();
    assert.equal((await next.visit("/locked")).headers.location, undefined);
    assert.equal((await next.request("POST", "/locked", form)).status, status);
  }
});

test("an editor's import undoes no takedown, and writes nothing outside the workspace", async (t) => {
  const { install, server, api } = await startCurto(t);
  const editor = server.api(await install.key({ workspace: "team" }));
  const theirs = await api.create({ custom_alias: "theirs" });
  await editor.create({ custom_alias: "bad" });
  await api.expect(200, "POST", `${linkPath("bad")}/takedown`, { reason: "Phishing" });
  const [{ takedown, ...bad }] = linksIn((await editor.get("/v1/export")).text);
  const before = await api.get("/v1/export");

  await upload(
    editor,
    toExport([
      { type: "workspace", handle: "mine", name: "Mine" },
      { type: "domain", name: GO, shared: true, created_at: theirs.created_at },
      { ...bad, status: "active" },
      linkLine("sneak", { other_codes: [{ code: "bad" }, { code: "theirs" }] }),
      linkLine("theirs", { workspace: "default", long_url: theirs.long_url, created_at: theirs.created_at }),
      ...history(5),
      linkLine("planted", { workspace: "default" }),
      ...history(7),
      linkLine("carried", { status: "taken_down", takedown, long_url: "https://innocent.example.net/" }),
    ]),
  );
  for (const code of ["bad", "carried"]) {
    assert.notEqual((await editor.patch(linkPath(code), { status: "active" })).status, 200);
    assert.equal(await server.follow(`/${code}`), 404);
  }
  assert.equal((await editor.stats("planted")).clicks, 7);
  assert.equal((await api.get("/v1/export")).text, before.text);
  assert.equal(await install.query("SELECT COUNT(*) FROM workspaces"), "2");
  assert.equal(await install.query("SELECT COUNT(*) FROM domains"), "1");
  // Or a forged takedown would count against other people's links to that site.
  assert.equal(await install.query("SELECT name FROM takedown_domains"), "example.com");
  await api.expect(200, "POST", `${linkPath("carried")}/restore`, { reason: "A mistake" });
  assert.equal(await server.follow("/carried"), "https://innocent.example.net/");
});

test("an editor's import neither sheds a warning nor makes up an operator's", async (t) => {
  const { install, server } = await startCurto(t);
  const editor = server.api(await install.key({ workspace: "team" }));
  const flagged = (source, fields) =>
    linkLine(source, { warning: { source, threat: "phishing", detail: "Made up", ...fields } });
  const { rows } = await upload(
    editor,
    toExport([flagged("signs"), flagged("operator"), flagged("web_risk"), flagged("history", { expires_at: DAY })]),
  );
  assert.deepEqual(
    rows.map((row) => row.outcome),
    ["imported", "skipped", "skipped", "imported"],
  );
  assert.match(rows[0].note, /keeps its warning/);
  assert.match(rows[1].note, /only an operator can import it/);
  assert.deepEqual([await server.follow("/signs"), await server.follow("/operator")], [403, 404]);
  assert.equal(await server.follow("/history"), "https://example.com/history");
  assert.doesNotMatch(await install.output(["export"]), /Made up/);
});

test("a link that does not redirect keeps its code, though where it led is now refused", async (t) => {
  const { install, server, api } = await startCurto(t, { url: "https://s.example.org" });
  const states = {
    deleted: { deleted_at: DAY },
    expired: { status: "expired", expires_at: DAY },
    disabled: { status: "disabled" },
    down: { status: "taken_down", takedown: { source: "operator", reason: "Phishing", at: DAY } },
  };
  const refusals = {
    private: { long_url: "http://10.0.0.1/" },
    own: { long_url: "https://s.example.org/x" },
    ftp: { long_url: "ftp://example.com/" },
    rule: { rules: [{ countries: ["PT"], destinations: [{ long_url: "http://10.0.0.1/" }] }] },
  };
  const linesOf = (who) =>
    Object.entries(states).flatMap(([state, off]) =>
      Object.entries(refusals).map(([name, bad]) => linkLine(`${who}-${state}-${name}`, { ...off, ...bad })),
    );
  const editor = server.api(await install.key({ workspace: "team" }));
  const flagged = linkLine("flagged", { deleted_at: DAY, warning: { source: "operator", threat: "phishing" } });
  for (const [owner, lines] of [
    [api, linesOf("ours")],
    [editor, [...linesOf("theirs"), flagged]],
  ]) {
    const file = toExport([...lines, linkLine("live", refusals.private)]);
    const first = await upload(owner, file);
    assert.deepEqual([first.imported, first.skipped], [lines.length, 1]);
    assert.match(first.rows[0].note, /private.*keeps its code and loses its destination/);
    assert.equal((await upload(owner, file)).existing, lines.length);
    for (const { code } of lines) {
      await api.expect(409, "POST", "/v1/links", { long_url: "https://example.com/", custom_alias: code });
    }
  }

  await editor.edit("theirs-deleted-private", { status: "active" });
  assert.equal(await server.follow("/theirs-deleted-private"), "https://refused.invalid/");
  assert.deepEqual((await editor.edit("theirs-deleted-rule", { status: "active" })).rules ?? [], []);
  assert.equal((await api.link("ours-down-private")).long_url, "http://10.0.0.1/");
  await upload(api, "code,url,banned\nbanned,http://10.0.0.1/,yes");
  assert.equal((await api.link("banned")).status, "disabled");
});

test("the command takes an export of any size", async (t) => {
  const install = await Install.create(t);
  await install.key();
  const file = `${install.folder}/sparse`;
  // Each is damaged early on, so that what is told shows that it is being read.
  for (const [format, rest, fault] of [
    ["jsonl", "Not JSON\n", /Line 3: Each line/],
    ["csv", "", /Line 2 is longer/],
    ["nginx", "", /is not closed/],
  ]) {
    writeFileSync(file, (await install.run(["export", "--format", format])).stdout + rest);
    truncateSync(file, 2 ** 33);
    assert.match((await install.run(["import", file])).stderr, fault);
  }
});

test("a takedown that came by CSV goes on through JSON Lines", async (t) => {
  const [first, second] = [await Install.create(t), await Install.create(t)];
  await mustImport(first, "short_url,code,long_url,has_password,status\n,bad,https://example.com/,false,taken_down");
  await mustImport(second, await first.output(["export"]));
  assert.equal(linksIn(await second.output(["export"]))[0].status, "taken_down");
});

test("the codes of an erased workspace go to no other link after a move", async (t) => {
  const from = await startCurto(t);
  const owner = from.server.api(await from.install.key({ workspace: "gone", role: "owner" }));
  await owner.create({ custom_alias: "printed", long_url: "https://example.com/private" });
  await owner.expect(200, "PATCH", linkPath("printed"), { custom_alias: "renamed" });
  await from.api.create({ custom_alias: "stays" });
  await owner.expect(204, "DELETE", `/v1/workspaces/${(await owner.expect(200, "GET", "/v1/workspace")).id}`);
  const file = await from.install.output(["export"]);
  assert.deepEqual(
    parseLines(file).filter((line) => line.type === "erased"),
    ["printed", "renamed"].map((code) => ({ type: "erased", code, is_alias: true })),
  );
  assert.doesNotMatch(file, /private|gone/);
  assert.doesNotMatch((await from.api.get("/v1/export")).text, /erased/);

  const { install, server, api } = await startCurto(t);
  const editor = server.api(await install.key({ workspace: "default", role: "editor" }));
  assert.equal((await upload(editor, toExport([{ type: "erased", code: "free" }]))).skipped, 1);
  for (const flags of [["--dry-run"], [], []]) await mustImport(install, file, ...flags);
  assert.equal(await install.output(["export"]), file);
  for (const code of ["printed", "renamed"]) {
    assert.equal(await server.follow(`/${code}`), 404);
    await api.expect(409, "POST", "/v1/links", { long_url: "https://example.com/", custom_alias: code });
  }
  assert.deepEqual(await api.codes(), ["stays"]);
});

test("a dry run of a whole install allows for the domains that the import makes", async (t) => {
  const install = await Install.create(t);
  const onGo = linkLine("same", { domain: GO, long_url: "https://example.com/other" });
  const file = toExport([{ type: "domain", name: GO, created_at: DAY }, linkLine("same"), onGo, onGo]);
  const { stderr } = await importText(install, file, "--dry-run");
  assert.match(stderr, /2 to import, 1 already there, 0 skipped/);
  assert.doesNotMatch(stderr, /default domain/);
  assert.match((await importText(install, file)).stderr, /2 imported, 1 already there, 0 skipped/);
});

test("joined exports keep their workspaces, and generated codes that differ only by case", async (t) => {
  const { install, server } = await startCurto(t);
  const exportOf = (handle, code) =>
    toExport([{ type: "workspace", handle, name: handle }, linkLine(code, { workspace: handle, is_alias: false })]);
  await mustImport(install, exportOf("one", "aB3dE5g") + exportOf("two", "Ab3De5G"));
  assert.deepEqual(
    linksIn(await install.output(["export"])).map((link) => [link.workspace, link.code]),
    [
      ["one", "aB3dE5g"],
      ["two", "Ab3De5G"],
    ],
  );
  const editor = server.api(await install.key({ workspace: "three" }));
  assert.equal((await upload(editor, exportOf("three", "ab3de5g"))).skipped, 1);
});

test("clicks arrive once, however often a file is imported, and also after their links", async (t) => {
  const { install, server, api } = await startCurto(t);
  const links = [linkLine("old"), linkLine("new")];
  await mustImport(install, toExport(links));
  await eventually(async () => assert.equal(await server.follow("/old"), "https://example.com/old"));
  await server.visit("/new");
  await eventually(async () => assert.equal((await api.stats()).clicks, 2));
  const file = toExport([links[0], ...history(40), links[1]]);
  await mustImport(install, file, "--dry-run");
  assert.equal((await api.stats()).clicks, 2);

  for (const text of [file, file, undefined]) {
    await mustImport(install, text ?? (await install.output(["export"])));
    const { clicks, series } = await api.stats("old");
    assert.deepEqual([clicks, series[0].clicks, (await api.stats()).clicks], [41, 40, 42]);
  }
});

test("a bad line is reported, its clicks go to no other link, and the rest go on", async (t) => {
  const { install, api } = await startCurto(t);
  const bad = [
    [linkLine("a", { geofence: "PT" }), /does not know the field "*geofence/],
    [
      linkLine("b", { status: "active", takedown: { source: "list", reason: "r", at: DAY } }),
      /status must be taken_down/,
    ],
    [linkLine("c", { tags: "one" }), /tags must be an array/],
    [linkLine("d", { long_url: "javascript:alert(1)" }), /http/],
    [clicksLine("day", new Date("2099-01-01"), 1), /not in the future/],
    [clicksLine("all", undefined, 2, { devices: { mobile: 1 } }), /add up/],
    [clicksLine("all", undefined, 2, { countries: { "<b>": 2 } }), /name that no click/],
    [clicksLine("all", undefined, 2, { visitors: "BQ" }), /visitors is damaged/],
    [[1, 2], /must be one JSON object/],
  ];
  const lines = [linkLine("first"), ...bad.flatMap(([line]) => [line, ...history(9)]), linkLine("last"), ...history(3)];
  const { status, stdout, stderr } = await importText(install, toExport(lines));
  assert.equal(status, 3, stderr);
  for (const [, cause] of bad) assert.match(stdout + stderr, cause);
  assert.deepEqual((await api.list()).map((link) => [link.code, link.clicks]).sort(), [
    ["first", 0],
    ["last", 3],
  ]);
  assert.equal((await api.stats()).clicks, 3);
});

test("a file that is cut short or too new is refused whole, and one that an editor saved is not", async (t) => {
  const install = await Install.create(t);
  const file = toExport([linkLine("café"), ...history(3), linkLine("two")]);
  const refused = [
    [file.replace('{"type":"end"}\n', ""), /cut short after line 5/],
    [file.slice(0, -40), /cut short/],
    [file.slice(0, -15) + file, /cut short/],
    [file.replace('"version":1', '"version":2,"more":true'), /version 2.*newer curto/],
    [JSON.stringify(linkLine("gone", { is_alias: true, deleted_at: DAY })), /part of an export.*must start with/],
    [JSON.stringify(parseLines(file), null, 2), /Line 1: Each line .* one JSON object/],
  ];
  for (const [text, cause] of refused) {
    const { status, stderr } = await importText(install, text);
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
  assert.deepEqual(linksIn(await install.output(["export"])), []);

  await mustImport(install, file);
  const resaved = await Install.create(t);
  await mustImport(
    resaved,
    `\uFEFF# Saved today\n${file.replace("é", "e\u0301").replaceAll('":', '": ').replaceAll("\n", " \r\n\r\n").trimEnd()}`,
  );
  assert.equal(await resaved.output(["export"]), await install.output(["export"]));
});
