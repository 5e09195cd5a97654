import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { eventually, Install, inParallel, linkPath, onPostgres, sqliteOnly, startCurto } from "./support/curto.mjs";
import { postgresProgram } from "./support/servers/postgres.mjs";
import { unprivileged } from "./support/servers/server.mjs";

const onlyPostgres = { skip: !onPostgres && "runs on PostgreSQL" };
const someLinks = (count) => Array.from({ length: count }, (_, n) => ({ long_url: `https://example.com/${n}` }));
const namesIn = (folder) => fs.readdirSync(folder).sort();

async function assertRefused(install, args, cause, options) {
  const { status, stdout, stderr } = await install.run(args, options);
  assert.deepEqual([status, stdout], [1, ""], stderr);
  assert.match(stderr, cause);
}

/** A stopped install with one link, and a backup of it. */
async function backedUp(t) {
  const install = await Install.create(t);
  await install.output(["shorten", "https://example.com/kept", "--alias", "kept"]);
  return { install, file: await install.output(["backup", path.join(install.folder, "one.tar.zst")]) };
}

test("a backup made under load has all that was answered before it, and each click once", sqliteOnly, async (t) => {
  const { install, server, key, api } = await startCurto(t);
  await api.create({ custom_alias: "counted" });
  await inParallel(20, () => server.visit("/counted"));
  await eventually(async () => assert.equal((await api.stats("counted")).clicks, 20));
  const made = await api.bulk(someLinks(500));
  let isBusy = true;
  const load = inParallel(3, async () => {
    while (isBusy) {
      const link = await api.create({ tags: ["load"] });
      made.push(link);
      assert.equal(await server.follow(`/${link.code}`), link.long_url);
    }
  });
  await eventually(() => assert.ok(made.length > 520));
  const before = [...made];
  const file = await install.output(["backup"]);
  isBusy = false;
  await load;
  assert.match(file, /\/data\/backups\/curto-\d{4}-\d\d-\d\dT\d{6}Z\.tar\.zst$/);
  assert.deepEqual(namesIn(path.dirname(file)), [path.basename(file)]);
  assert.equal(fs.statSync(file).mode & 0o777, 0o600);
  assert.equal(execFileSync("tar", ["--zstd", "-tf", file]).toString(), "clicks.db\nstatistics.db\nlinks.db\n");

  const other = await Install.create(t);
  assert.match(await other.output(["restore", file]), /takedowns and revocations made after the backup are undone/);
  assert.deepEqual(namesIn(other.data), ["clicks.db", "links.db", "statistics.db"]);
  const restored = (await other.serve()).api(key);
  const links = await restored.list({ limit: 100 });
  const codes = new Set(links.map((link) => link.code));
  assert.deepEqual(
    before.filter((link) => !codes.has(link.code)),
    [],
  );
  assert.equal((await restored.stats("counted")).clicks, 20);
  assert.ok(links.every((link) => link.code === "counted" || link.clicks <= 1));
  const { items } = await restored.expect(200, "GET", "/v1/tags");
  assert.equal(items[0].links, links.filter((link) => link.tags.length > 0).length);
});

test("a restore goes over no store unless asked, and under no server; lost codes stay lost", sqliteOnly, async (t) => {
  const { install, server, key, api } = await startCurto(t);
  await api.create({ custom_alias: "kept" });
  await api.create();
  const keyThen = await install.query("SELECT hex(code_key) FROM install");
  const file = await install.output(["backup", install.folder]);
  const lost = (await api.bulk(someLinks(300))).map((link) => link.code);
  await api.expect(200, "POST", `${linkPath("kept")}/takedown`, { reason: "Later" });

  await assertRefused(install, ["restore", file, "--replace"], new RegExp(`process ${server.child.pid} is using`));
  // It leaves its log behind, which must not be applied to the restored file.
  await server.kill();
  await assertRefused(install, ["restore", file], /has a store already.*--replace/);
  const told = await install.output(["restore", file, "--replace"]);
  assert.match(told, /Links: 2\./);
  assert.notEqual(await install.query("SELECT hex(code_key) FROM install"), keyThen);

  const next = await install.serve();
  assert.equal(await next.follow("/kept"), "https://example.com/");
  await next.api(key).bulk(someLinks(1000));
  for (const code of lost) assert.equal(await next.follow(`/${code}`), 404);
  const setAside = await install.serve({ data: told.match(/is now in (.*)\./)[1] });
  assert.equal(await setAside.follow(`/${lost.at(-1)}`), "https://example.com/299");
});

test("a damaged backup is refused, and the store stays as it was", sqliteOnly, async (t) => {
  const { install, file } = await backedUp(t);
  assert.match(await install.output(["restore", "--check", file]), /is sound\. Links: 1\./);
  const sound = fs.readFileSync(file);
  const flipped = (at) => Buffer.from(sound).fill(~sound[at], at, at + 1);
  const repacked = (change, name = "links.db") => {
    const folder = fs.mkdtempSync(path.join(install.folder, "unpacked"));
    execFileSync("tar", ["--zstd", "-xf", file, "-C", folder]);
    change(path.join(folder, "links.db"));
    return execFileSync("tar", ["--zstd", "-cf", "-", "-C", folder, name]);
  };
  const sql = (statement) => (db) => execFileSync("sqlite3", [db, statement]);
  const wrongIndex = "UPDATE sqlite_schema SET sql = replace(sql, '(id)', '(code)') WHERE name = 'links_by_id'";
  const cases = [
    [sound.subarray(0, sound.length >> 1), /cut short/],
    [sound.subarray(0, -1), /cut short/],
    [flipped(sound.length - 1), /damaged/],
    [flipped(sound.length >> 1), /damaged|cut short/],
    ["", /cut short/],
    ["code,url\nmenu,https://example.com/\n", /no backup/],
    [repacked((db) => fs.renameSync(db, `${db}x`), "links.dbx"), /a file that no backup of curto has/],
    [repacked((db) => fs.truncateSync(db, 0)), /holds no links\.db/],
    [repacked((db) => fs.truncateSync(db, 20_480)), /links\.db: .*malformed/],
    [repacked(sql(`PRAGMA writable_schema = ON; ${wrongIndex}`)), /missing from index links_by_id/],
    [repacked(sql("INSERT INTO migrations VALUES ('links', 999)")), /newer curto/],
  ];
  const store = fs.readFileSync(path.join(install.data, "links.db"));
  const damaged = path.join(install.folder, "damaged");
  for (const [bytes, cause] of cases) {
    fs.writeFileSync(damaged, bytes);
    await assertRefused(install, ["restore", "--check", damaged], cause);
    await assertRefused(install, ["restore", "--replace", damaged], cause);
    assert.deepEqual(namesIn(install.data), ["links.db"]);
  }
  await assertRefused(install, ["restore", "--replace", "absent"], /No such file/);
  assert.ok(store.equals(fs.readFileSync(path.join(install.data, "links.db"))));
});

test("a backup replaces no file, and one that fails leaves nothing", sqliteOnly, async (t) => {
  const { install, file } = await backedUp(t);
  await assertRefused(install, ["backup", file], /exists already/);
  await assertRefused(install, ["backup", "absent/two"], /No such file/);
  await assertRefused(install, ["backup"], /no store in/, { settings: { data: path.join(install.folder, "typo") } });
  // As a killed backup leaves it.
  fs.mkdirSync(path.join(install.folder, ".curto-partial-abcdef/files"), { recursive: true });
  await assertRefused(install, ["backup", "two"], /Cannot/, { wrapper: ["prlimit", "--fsize=65536"] });
  assert.deepEqual(namesIn(install.folder), ["data", "one.tar.zst"]);
});

test("a store that a mistyped setting has made never passes for a copy of the links", async (t) => {
  const install = await Install.create(t);
  const others = onPostgres ? [] : [["backup"], ["migrate", "--to", "postgresql://127.0.0.1:1/unused"]];
  // The first makes the store, as every command does.
  for (const args of [["export"], ["export", "--format", "csv"], ...others]) {
    await assertRefused(install, args, /is new: it has never had a link.*setting data(base)? right/);
  }
  assert.equal(await install.query("SELECT COUNT(*) FROM links"), "0");
  await install.key();
  assert.match(await install.output(["export"]), /"type":"end"/);
});

const asRoot = { skip: sqliteOnly.skip || (process.getuid() !== 0 && "needs root") };
test("root leaves the service nothing that it cannot open", asRoot, async (t) => {
  const { install, file } = await backedUp(t);
  const { uid, gid } = unprivileged();
  execFileSync("chown", ["-R", `${uid}:${gid}`, install.data]);
  await install.output(["backup"]);
  await install.output(["restore", "--replace", file]);
  assert.equal(execFileSync("find", [install.data, "!", "-uid", uid]).toString(), "");
});

test("the schedule backs up when one is due, and prunes only its own oldest", sqliteOnly, async (t) => {
  const { install } = await backedUp(t);
  const key = await install.key();
  const folder = path.join(install.folder, "vault");
  const settings = { "backup.every": "1d", "backup.keep": 2, "backup.folder": folder };
  const dated = (prefix, year) => `${prefix}-${year}-01-01T000000Z.tar.zst`;
  const others = [dated("curto", 2001), "notes.txt", dated("scheduled", 2999)];
  fs.mkdirSync(folder);
  for (const name of [...others, dated("scheduled", 2002), dated("scheduled", 2003)]) {
    fs.writeFileSync(path.join(folder, name), "");
  }

  const server = await install.serve(settings);
  const newest = await eventually(() => server.log.match(/Backed up to (\S+zst)/)[1]);
  const kept = [...others, dated("scheduled", 2003), path.basename(newest)].sort();
  assert.deepEqual(namesIn(folder), kept);
  assert.match(await install.output(["restore", "--check", newest]), /Links: 1\./);
  const madeAt = await server.metric("curto_last_backup_seconds", key);
  await server.stop();

  const next = await install.serve(settings);
  await eventually(async () => assert.equal(await next.metric("curto_last_backup_seconds", key), madeAt));
  await next.stop();
  assert.deepEqual(namesIn(folder), kept);
});

test("a scheduled backup that fails is logged and counted, and redirects go on", sqliteOnly, async (t) => {
  const { install, file } = await backedUp(t);
  const key = await install.key();
  const server = await install.serve({ "backup.every": "1h", "backup.folder": file });
  await eventually(async () => assert.equal(await server.metric('curto_backups_total{result="failed"}', key), 1));
  await eventually(() => assert.match(server.log, /Cannot make the folder/));
  assert.equal(await server.follow("/kept"), "https://example.com/kept");
});

test("on PostgreSQL the commands name its own tools, which lose nothing and reuse no code", onlyPostgres, async (t) => {
  const { install, server, key, api } = await startCurto(t);
  for (const args of [["backup"], ["restore", "any"], ["serve", "--backup.every", "1d", "--listen", "127.0.0.1:0"]]) {
    await assertRefused(install, args, /pg_dump/);
  }
  await api.create({ custom_alias: "kept", title: "Findable" });
  await api.create();
  await server.visit("/kept");
  await eventually(async () => assert.equal((await api.stats("kept")).clicks, 1));
  const file = path.join(install.folder, "curto.dump");
  execFileSync(postgresProgram("pg_dump"), ["--format=custom", `--file=${file}`, install.settings.database]);
  const exported = await install.output(["export"]);
  const lost = (await api.bulk(someLinks(300))).map((link) => link.code);
  await server.stop();

  // With the same Redis, which still holds the lost links.
  const other = await Install.create(t, { "limits.create_per_minute": 0, redis_prefix: install.settings.redis_prefix });
  const flags = ["--single-transaction", "--no-owner", `--dbname=${other.settings.database}`];
  execFileSync(postgresProgram("pg_restore"), [...flags, file]);
  assert.equal(await other.output(["export"]), exported);
  const next = await other.serve();
  assert.deepEqual(await next.api(key).codes({ q: "findable" }), ["kept"]);
  await next.api(key).bulk(someLinks(1000));
  for (const code of lost) assert.equal(await next.follow(`/${code}`), 404);
});
