import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { eventually, Install, inParallel, sqliteOnly, startCurto } from "./support/curto.mjs";

const long_url = "https://example.com/page";

test("shorten makes the store, and prints the short URL and nothing else", async (t) => {
  const install = await Install.create(t);
  const { status, stdout, stderr } = await install.run(["shorten", "example.com/page"]);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  assert.match(stdout, /^http:\/\/127\.0\.0\.1:8080\/[0-9A-Za-z]{7}\n$/);
  const named = await install.output(["shorten", long_url, "--alias", "🍕"], {
    settings: { url: "https://s.example.org" },
  });
  assert.equal(named, "https://s.example.org/%F0%9F%8D%95");

  const server = await install.serve();
  for (const url of [stdout, named]) assert.equal(await server.follow(new URL(url).pathname), long_url);
  assert.equal((await server.api(await install.key()).list()).length, 2);
});

test("a command that is refused says why, and prints no result", async (t) => {
  const install = await Install.create(t);
  await install.output(["shorten", long_url, "--alias", "menu"]);
  for (const [args, message] of [
    [["shorten", "ftp://example.com/f"], /http/],
    [["shorten", "http://10.0.0.1/"], /private/],
    [["shorten", long_url, "--alias", "menu"], /taken/],
    [["shorten", long_url, "--alias", "admin"], /reserved/],
    [["shorten"], /URL/],
    [["key", "create", "--role", "king"], /role/],
    [["key", "create", "--workspace", "a\nb"], /control/],
    [["shrink"], /The commands are:.* shorten /s],
    [[], /The commands are:.* serve /s],
  ]) {
    const { status, stdout, stderr } = await install.run(args);
    assert.notEqual(status, 0);
    assert.equal(stdout, "");
    assert.match(stderr, message);
  }
  assert.equal(await install.query("SELECT count(*) FROM links"), "1");
});

test("key create prints a key and nothing else: an operator's, or an editor's in a named workspace", async (t) => {
  const { install, server } = await startCurto(t);
  const { stdout, stderr } = await install.run(["key", "create"]);
  assert.match(stdout, /^[\w-]{32,}\n$/);
  assert.equal(stderr, "");
  const operator = server.api(stdout.trim());
  const [editor, colleague] = await inParallel(2, async () => server.api(await install.key({ workspace: "team" })));
  assert.equal((await operator.get("/metrics")).status, 200);
  assert.equal((await editor.get("/metrics")).status, 403);
  assert.equal((await server.api().get("/metrics")).status, 401);
  const { code } = await editor.create();
  assert.deepEqual(await colleague.codes(), [code]);
  assert.deepEqual(await operator.codes(), []);
});

test("commands that race to make the store all succeed", async (t) => {
  const install = await Install.create(t);
  const urls = await inParallel(6, (i) => install.output(["shorten", `${long_url}/${i}`]));
  const server = await install.serve();
  await inParallel(6, async (i) => assert.equal(await server.follow(new URL(urls[i]).pathname), `${long_url}/${i}`));
});

test("a command's change reaches a running server", async (t) => {
  const { install, server } = await startCurto(t);
  const fresh = await install.output(["shorten", long_url]);
  assert.equal(await server.follow(new URL(fresh).pathname), long_url, "a new link resolves at once");

  assert.equal(await server.follow("/soon"), 404);
  await install.output(["shorten", long_url, "--alias", "soon"]);
  // Well inside the 30 seconds for which "not found" is cached, so only the change feed can bring it.
  await eventually(async () => assert.equal(await server.follow("/soon"), long_url), { seconds: 10 });
});

test("files are readable by their owner only, and hold no key or visitor's details", sqliteOnly, async (t) => {
  const install = await Install.create(t);
  const wrapper = ["sh", "-c", 'umask 0 && exec "$@"', "sh"];
  const key = await install.output(["key", "create"], { wrapper });
  const server = await install.serve({}, { wrapper });
  const api = server.api(key);
  const { code } = await api.create();
  await server.visit(`/${code}`, { "x-forwarded-for": "203.0.113.7" });
  await eventually(async () => assert.equal((await api.stats()).clicks, 1));

  assert.equal(statSync(install.data).mode & 0o777, 0o700);
  const files = readdirSync(install.data).map((name) => path.join(install.data, name));
  assert.ok(files.length >= 2);
  for (const file of files) assert.equal(statSync(file).mode & 0o777, 0o600, file);
  const stored = [server.log, ...files.map((file) => readFileSync(file, "latin1"))].join();
  assert.ok(stored.includes(code));
  for (const secret of [key.slice(-20), "203.0.113.7", "Gecko/20100101"]) assert.ok(!stored.includes(secret), secret);
});
