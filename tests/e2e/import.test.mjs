// What an import does to the store, by the command and by the API.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { truncateSync, writeFileSync } from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";
import {
  assertProblem,
  eventually,
  Install,
  onPostgres,
  requestText,
  sqliteOnly,
  startCurto,
  tally,
} from "./support/curto.mjs";
import { linkLine, linksIn, toExport } from "./support/exports.mjs";
import { assertHas, codeOf, importFile, numbered, parseReport, upload } from "./support/imports.mjs";
import { startSite } from "./support/site.mjs";

const TO = "https://example.org";
const outcomes = (rows) => rows.map(({ outcome }) => outcome);
// More rows than one transaction takes.
const BATCHES = onPostgres ? 2500 : 18_000;

test("codes stay exactly, and a bad row is reported while the rest go on", async (t) => {
  const { install, server, api } = await startCurto(t);
  assert.equal(await server.follow("/007"), 404);
  const file = `code,url,clicks\nSpring_Sale,${TO}/s,0\nfile,ftp://example.com/f,1\n007,${TO}/bond,3\n`;
  const { status, stderr, rows } = await importFile(install, file);
  assert.equal(status, 3);
  assert.match(stderr, /line 3: file: .*http/);
  assert.deepEqual(outcomes(rows), ["imported", "skipped", "imported"]);
  assertHas(rows[2], { line: "4", old: "007", short_url: "http://127.0.0.1:8080/007", long_url: `${TO}/bond` });
  // Well before the 30 seconds for which "not found" is kept.
  await eventually(async () => assert.equal(await server.follow("/007"), `${TO}/bond`), { seconds: 10 });
  assert.equal(await server.follow("/Spring_Sale"), `${TO}/s`);
  assert.deepEqual((await api.codes()).sort(), ["007", "Spring_Sale"]);
});

test("a create's checks hold, but not the alias policy", async (t) => {
  const { api, server, install } = await startCurto(t, { url: "https://s.example.org" });
  await server.api(await install.key({ workspace: "other" })).create({ custom_alias: "Theirs" });
  const rows = [
    `login,${TO}`,
    `v1,${TO}`,
    `a+,${TO}`,
    "b,http://10.0.0.1/",
    "c,https://s.example.org/x",
    `theirs,${TO}`,
  ];
  const report = await upload(api, `code,url\n${rows.join("\n")}`);
  assert.deepEqual(outcomes(report.rows), ["imported", ...Array(5).fill("skipped")]);
  assert.equal(await server.follow("/login"), `${TO}/`);
});

test("no link is overwritten, and a dry run says what the import then does", async (t) => {
  const { api, server } = await startCurto(t);
  await api.create({ custom_alias: "mine", long_url: `${TO}/mine` });
  await api.create({ custom_alias: "gone", long_url: `${TO}/gone` });
  await api.remove("gone");
  const rows = [`mine,${TO}/other`, `mine,${TO}/mine`, `gone,${TO}/gone`, `new,${TO}/1`, `new,${TO}/2`, `New,${TO}/3`];
  const file = `code,url,tags\n${rows.map((row) => `${row},moved\n`).join("")}`;
  const expected = ["skipped", "existing", "existing", "imported", "skipped", "imported"];
  assert.deepEqual(outcomes((await upload(api, file, "dry_run=true")).rows), expected);
  assert.deepEqual(await api.codes(), ["mine"]);
  assert.deepEqual(outcomes((await upload(api, file)).rows), expected);
  const answers = await Promise.all(["/mine", "/gone", "/new", "/New"].map((code) => server.follow(code)));
  assert.deepEqual(answers, [`${TO}/mine`, 404, `${TO}/1`, `${TO}/3`]);
  assert.deepEqual((await api.get("/v1/tags")).body.items, [{ name: "moved", links: 2 }]);
  assert.equal((await api.create({ long_url: `${TO}/1`, tags: ["moved"], reuse_existing: true })).code, "new");
});

test("a row with no code gets one once, though the file is corrected and imported again", async (t) => {
  const { api } = await startCurto(t);
  const first = await upload(api, `${TO}/a\n${TO}/a\nhtps://example.org/b\n`);
  const second = await upload(api, `${TO}/b\n${TO}/a\n${TO}/a\n${TO}/a\n`);
  assert.deepEqual(outcomes(second.rows), ["imported", "existing", "existing", "imported"]);
  assert.deepEqual(second.rows.slice(1, 3).map(codeOf), first.rows.slice(0, 2).map(codeOf));
  assert.equal((await api.codes()).length, 4);
});

test("each code goes to its own domain, or else to the default one, and the report says so", async (t) => {
  const { api, server } = await startCurto(t);
  for (const name of ["a.example.org", "b.example.org"]) await api.expect(201, "POST", "/v1/domains", { name });
  const rows = [`https://a.example.org/x1,https://b.example.org/fair,${TO}/1`, `https://c.example.org/x2,,${TO}/2`];
  const { notes } = await upload(api, `Link,Custom Link,Destination URL\n${rows.join("\n")}`);
  assert.match(notes.join(), /default domain.*c\.example\.org/);
  assert.equal(await server.follow("/x1", { host: "a.example.org" }), `${TO}/1`);
  assert.equal(await server.follow("/fair", { host: "b.example.org" }), `${TO}/1`);
  assert.deepEqual([await server.follow("/fair"), await server.follow("/x2")], [404, `${TO}/2`]);
  await api.expect(200, "PATCH", "/v1/links/fair?domain=b.example.org", { long_url: `${TO}/3` });
  assert.equal(await server.follow("/x1", { host: "a.example.org" }), `${TO}/3`);
});

test("a link that may have had a password stays off, unless the owner says that none had", async (t) => {
  const { api, server } = await startCurto(t);
  const dub = (code) => `Short link,Destination URL\nhttps://d.example.org/${code},${TO}/`;
  assert.match((await upload(api, dub("a"))).notes.join(), /no-passwords.*enable it/);
  await upload(api, dub("b"), "no_passwords=true");
  assert.deepEqual([await server.follow("/a"), await server.follow("/b")], [404, `${TO}/`]);
  await api.edit("a", { status: "active" });
  assert.equal(await server.follow("/a"), `${TO}/`);
});

test("a password that reads as no is a password, unless the owner says otherwise", async (t) => {
  const { api } = await startCurto(t);
  const words = ["0", "off", "no", "N", "false", "sesame"];
  for (const column of ["password", "Passcode", "senha"]) {
    const rows = (prefix) => [...words, ""].map((word) => `${column}-${prefix}-${word},${TO}/,${word}`).join("\n");
    const doubted = await upload(api, `code,url,${column}\n${rows("a")}`);
    assertHas(doubted, { imported: 7, disabled: 6 });
    assert.match(doubted.notes.join(), /no-passwords/);
    assertHas(await upload(api, `code,url,${column}\n${rows("b")}`, "no_passwords=true"), { imported: 7, disabled: 1 });
  }
  assertHas(await upload(api, JSON.stringify([{ url: TO, password: 0 }])), { disabled: 1 });
  assertHas(await upload(api, `url,has password\n${TO}/1,0\n${TO}/2,off`), { imported: 2, disabled: 0 });
});

test("a large file is written by ranges of codes, and gives what its own order gives", sqliteOnly, async (t) => {
  const install = await Install.create(t);
  const codes = Array.from({ length: 100_000 }, (_, i) => `c${(i * 7919) % 100_000}`);
  const rich = (code) =>
    linkLine(code, {
      ...{ is_alias: false, other_codes: [{ code: `${code}2`, is_alias: true }], title: "É", tags: ["a", "b"] },
      ...{ redirect_type: 307, forward_query: false, forward_path: true, expires_at: "2090-01-01T00:00:00Z" },
      ...{ max_clicks: 9, spent_clicks: 2, imported_clicks: 3, warning: { source: "signs", threat: "spam" } },
      rules: [
        { countries: ["PT"], destinations: [{ long_url: `${TO}/${"x".repeat(16_000)}`, weight: 2, variant: 4 }] },
      ],
    });
  const lines = [rich("z"), ...codes.map((code) => linkLine(code)), rich("a"), linkLine("z", { long_url: TO })];
  const { rows } = await importFile(install, toExport(lines));
  assert.deepEqual(tally(outcomes(rows)), { imported: 100_002, skipped: 1 });
  assertHas(rows.at(-1), { old: "z", outcome: "skipped" });
  assert.equal(rows.filter((row, i) => i > 0 && Number(row.line) < Number(rows[i - 1].line)).length, 1);

  const exported = linksIn(await install.output(["export", "--no-statistics"]));
  assert.equal(exported.map((link) => link.code).join(), ["z", ...codes, "a"].join());
  assert.deepEqual([exported[0], exported.at(-1)], [rich("z"), rich("a")]);
});

test("a click limit goes on from the clicks that the link had", async (t) => {
  const { api, server } = await startCurto(t);
  await upload(api, `code,url,clicks,max clicks\nfew,${TO}/,2,3`);
  assert.deepEqual([await server.follow("/few"), await server.follow("/few")], [`${TO}/`, 404]);
});

test("only an operator's import is outside the limit on creates, and nobody's is outside the quota", async (t) => {
  const { api, server, install } = await startCurto(t, { "limits.create_per_minute": 3 });
  const file = (prefix) => `code,url\n${numbered(30, (i) => `${prefix}${i},${TO}/`)}`;
  assertHas(await upload(api, file("a")), { imported: 30 });
  const editor = server.api(await install.key({ workspace: "default", role: "editor" }));
  assertHas(await upload(editor, file("a")), { existing: 30 });
  assertHas(await upload(editor, file("b"), "dry_run=true"), { imported: 30 });
  const limited = await upload(editor, file("b"));
  assertHas(limited, { imported: 3, skipped: 27 });
  assert.match(limited.rows[3].note, /create_per_minute/);

  const { id } = await api.expect(200, "GET", "/v1/workspace");
  await api.expect(200, "PUT", `/v1/workspaces/${id}/quotas`, { links: 35 });
  assertHas(await upload(api, file("c"), "dry_run=true"), { imported: 2 });
  assertHas(await upload(api, file("c")), { imported: 2, skipped: 28 });
});

test("an import leaves the cache alone, sends no webhook, and has one audit entry", async (t) => {
  const { api, server, key } = await startCurto(t, { "fetch.allow": "127.0.0.1", "cache.size": "1MB" });
  const hot = await api.create();
  const { id } = await api.expect(201, "POST", "/v1/webhooks", {
    url: (await startSite(t)).url,
    events: ["link.created"],
  });
  assert.equal(await server.follow("/last"), 404);
  await upload(
    api,
    `code,url\n${numbered(BATCHES, (i) => `c${i},${TO}/${"x".repeat(400 * onPostgres)}${i}`)}last,${TO}/`,
  );
  await eventually(async () => assert.equal(await server.follow("/last"), `${TO}/`), { seconds: 10 });
  const misses = await server.metric("curto_local_cache_misses_total", key);
  assert.equal(await server.follow(`/${hot.code}`), hot.long_url);
  assert.equal(await server.metric("curto_local_cache_misses_total", key), misses);
  assert.deepEqual((await api.get(`/v1/webhooks/${id}/deliveries`)).body.items, []);
  assert.equal(tally((await api.get("/v1/audit")).body.items.map(({ action }) => action))["workspace.imported"], 1);
});

test("after kill -9, the same command gives what one clean run gives", async (t) => {
  const install = await Install.create(t);
  const file = path.join(install.folder, "links.csv");
  // Every tenth row has no code, and those repeat.
  const row = (i) => (i % 10 === 0 ? `,${TO}/${i % 70},old` : `c${i},${TO}/${i},old`);
  writeFileSync(file, `code,url,tags\n${numbered(BATCHES * 2, row)}`);
  // Nobody reads the report, so the import cannot get far past its first transaction.
  const killer = `"$0" "$@" > report & exec 3< report; read -r line <&3; kill -9 $!; wait $!`;
  const killed = await install.run(["import", file], { wrapper: ["bash", "-c", `mkfifo report; ${killer}`] });
  assert.equal(killed.status, 137);
  const before = Number(await install.query("SELECT COUNT(*) FROM links"));
  assert.ok(before > 0 && before < BATCHES * 2, `${before} links`);

  const rows = parseReport(`${await install.output(["import", file])}\r\n`);
  assert.deepEqual(tally(outcomes(rows)), { existing: before, imported: BATCHES * 2 - before });
  const stored = (await install.query(`SELECT code || replace(destination, '${TO}', '') FROM links`)).split("\n");
  assert.deepEqual(stored.sort(), rows.map((each) => codeOf(each) + each.long_url.slice(TO.length)).sort());
  assert.equal(await install.query("SELECT DISTINCT links FROM link_counts"), `${BATCHES * 2}`);
});

test("reuse_existing finds the newest link, however far apart their IDs are", sqliteOnly, async (t) => {
  const install = await Install.create(t);
  const file = path.join(install.data, "links.db");
  for (const [i, year] of [2021, 2023, 2022].entries()) {
    await importFile(install, `code,url,created\nown${i},${TO}/${i},\nsame${i},${TO}/same,${year}-01-01`);
    execFileSync("sqlite3", [file, "UPDATE id_ranges SET next_id = next_id + 5000000"]);
  }
  assert.equal(await install.query("SELECT COUNT(DISTINCT (reuse_hash + (1 << 48)) >> 49) FROM links"), "3");
  const api = (await install.serve()).api(await install.key());
  const reused = async (end) => (await api.create({ long_url: `${TO}/${end}`, reuse_existing: true })).code;
  assert.deepEqual(await Promise.all([0, 1, 2, "same"].map(reused)), ["own0", "own1", "own2", "same1"]);
});

test("two imports of one file at once make each link once", async (t) => {
  const { api, install } = await startCurto(t);
  const file = `code,url\n${numbered(300, (i) => `${i % 2 ? `c${i}` : ""},${TO}/${i}`)}`;
  const [byApi, byCommand] = await Promise.all([upload(api, file), importFile(install, file)]);
  assert.deepEqual(tally(outcomes([...byApi.rows, ...byCommand.rows])), { imported: 300, existing: 300 });
});

test("the command reads a pipe, imports into a workspace, and names what it cannot read", async (t) => {
  const install = await Install.create(t);
  const piped = await install.output(["import", "-", "--workspace", "team"], { input: `code,url\n=1+1,${TO}/` });
  assert.match(piped, /^2,imported,'=1\+1,/m);
  assert.equal(await install.query("SELECT handle FROM workspaces JOIN links ON workspace_id = workspaces.id"), "team");
  const missing = await install.run(["import", "nowhere.csv"]);
  assert.equal(missing.status, 1);
  assert.match(missing.stderr, /nowhere\.csv.*No such file/);
  assert.match((await importFile(install, `url,date\n${TO},03/04/2025`)).stderr, /ambiguous.*--dates/);
});

test("the command refuses a file far past 4 GB without reading it", async (t) => {
  const install = await Install.create(t);
  const file = `${install.folder}/sparse`;
  writeFileSync(file, `url\n${TO}\n`);
  truncateSync(file, 2 ** 38);
  const { status, stderr } = await install.run(["import", file]);
  assert.equal(status, 1);
  assert.match(stderr, /limit of 4 GB/);
});

test("the API reads a body only after the key, past 8 MB and in chunks, and not past 4 GB", async (t) => {
  const { server, key, install } = await startCurto(t);
  const ask = async (secret, size) => {
    const headers = { Authorization: `Bearer ${secret}`, "Content-Length": size, Expect: "100-continue" };
    return (await server.connect()).exchange(requestText("POST /v1/import HTTP/1.1", headers));
  };
  assertProblem(await ask("wrong", 100), 401);
  assertProblem(await ask(await install.key({ workspace: "default", role: "viewer" }), 100), 403);
  for (const size of [2 ** 32 + 1, 2 ** 50]) assertProblem(await ask(key, size), 413);
  assert.equal((await ask(key, 2 ** 32)).status, 100);

  const request = http.request(`${server.origin}/v1/import`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}` },
  });
  request.write("code,url,unused\n");
  for (let i = 0; i < 40; i++) request.write(`c${i},${TO}/,${"x".repeat(250_000)}\n`);
  const [response] = await once(request.end(), "response");
  assertHas(JSON.parse(Buffer.concat(await response.toArray())), { imported: 40, problem: null });
});

test("a workspace has one import at a time, and a key that is revoked meanwhile imports nothing", async (t) => {
  const { api, server } = await startCurto(t);
  const { id, key } = await api.expect(201, "POST", "/v1/keys", { role: "editor" });
  const body = `${TO}/\n`;
  const headers = { Authorization: `Bearer ${key}`, "Content-Length": body.length, Expect: "100-continue" };
  const start = async () => {
    const wire = await server.connect();
    assert.equal((await wire.exchange(requestText("POST /v1/import HTTP/1.1", headers))).status, 100);
    return wire;
  };
  const abandoned = await start();
  assertProblem(await server.api(key).post("/v1/import", body), 429);
  abandoned.close();
  const wire = await eventually(start);
  await api.expect(204, "DELETE", `/v1/keys/${id}`);
  await eventually(async () => assertProblem(await server.api(key).get("/v1/links"), 401));
  assertProblem(await wire.exchange(body), 401);
  assert.deepEqual(await api.codes(), []);
});
