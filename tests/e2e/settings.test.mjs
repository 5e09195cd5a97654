import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { Install, sqliteOnly, startCurto } from "./support/curto.mjs";

const SHORTEN = ["shorten", "https://example.com/"];

function write(install, name, text) {
  const file = path.join(install.folder, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

describe("settings", sqliteOnly, () => {
  test("a flag wins over the environment, which wins over the file", async (t) => {
    const install = await Install.create(t);
    const codeLength = async (options) => (await install.output(SHORTEN, options)).split("/").at(-1).length;
    const config = write(install, "curto.toml", "[codes]\nlength = 8\n");
    const env = { CURTO_CODES_LENGTH: "9" };
    assert.equal(await codeLength(), 7);
    assert.equal(await codeLength({ settings: { config } }), 8);
    assert.equal(await codeLength({ env: { CURTO_CONFIG: config } }), 8);
    assert.equal(await codeLength({ settings: { config }, env }), 9);
    assert.equal(await codeLength({ settings: { config, "codes.length": 10 }, env }), 10);
  });

  test("a file may hold lists, booleans and paths from its own folder", async (t) => {
    const install = await Install.create(t, { data: undefined });
    const toml = `data = "store"\ndestinations.allow_private = true\naliases.protected_names = ["acme", "globex"]\n`;
    const settings = { config: write(install, "etc/curto.toml", toml) };
    await install.output(["shorten", "http://wiki/"], { settings });
    assert.match((await install.run([...SHORTEN, "--alias", "gl0bex"], { settings })).stderr, /protected/);
    assert.ok(existsSync(path.join(install.folder, "etc/store/links.db")));
  });

  test("an unknown key or a bad value stops the start, with a message that names it", async (t) => {
    const install = await Install.create(t, { listen: "127.0.0.1:0" });
    const file = (name, text) => ({ settings: { config: write(install, name, text) } });
    for (const [options, message] of [
      [{ settings: { "limits.creates": 1 } }, /limits\.creates/],
      [{ env: { CURTO_LIMITS_CREATES: "1" } }, /CURTO_LIMITS_CREATES/],
      [file("unknown.toml", "[limits]\ncreates = 1\n"), /limits\.creates.*unknown\.toml/],
      [{ settings: { "limits.create_per_minute": "many" } }, /limits\.create_per_minute.*many/],
      [{ env: { CURTO_LIMITS_CREATE_PER_MINUTE: "-1" } }, /limits\.create_per_minute.*environment/],
      [file("bad.toml", "[limits]\ncreate_per_minute = 1.5\n"), /limits\.create_per_minute.*bad\.toml/],
      [file("broken.toml", "threads = 1\nurl = \n"), /broken\.toml, line 2/],
      [{ settings: { config: "absent.toml" } }, /absent\.toml/],
      ...Object.entries({
        listen: "8080",
        url: "ftp://s.example.org",
        roles: "redirect,dashboard",
        threads: 0,
        trusted_proxies: "10.0.0.0/33",
        "cache.size": "lots",
        "codes.length": 23,
      }).map(([name, value]) => [{ settings: { [name]: value } }, new RegExp(name)]),
    ]) {
      const { status, stdout, stderr } = await install.run(["serve"], options);
      assert.notEqual(status, 0);
      assert.equal(stdout, "");
      assert.match(stderr, message);
    }
    assert.ok(!existsSync(install.data), "a refused start made a store");
  });

  test("a secret may come from a file, and no message shows it", async (t) => {
    const install = await Install.create(t);
    // The socket's folder is the test's own, where no server listens.
    const url = `postgres://curto:s3cret@/curto?host=${install.folder}`;
    const { status, stderr } = await install.run(SHORTEN, {
      env: { CURTO_DATABASE_FILE: write(install, "url", `${url}\n`) },
    });
    assert.notEqual(status, 0);
    assert.ok(stderr.includes(install.folder), stderr);
    assert.doesNotMatch(stderr, /s3cret/);
    for (const database_file of ["absent", write(install, "empty", "")]) {
      assert.match((await install.run(SHORTEN, { settings: { database_file } })).stderr, /database_file/);
    }
    assert.ok(!existsSync(path.join(install.data, "links.db")), "it fell back to SQLite");
  });

  test("data is under XDG_DATA_HOME or the home folder, never the current one", async (t) => {
    const install = await Install.create(t, { data: undefined });
    const inside = (name) => path.join(install.folder, name);
    await install.output(SHORTEN, { env: { XDG_DATA_HOME: inside("xdg") } });
    await install.output(SHORTEN, { env: { HOME: inside("home"), XDG_DATA_HOME: "relative" } });
    assert.ok(existsSync(inside("xdg/curto/links.db")));
    assert.ok(existsSync(inside("home/.local/share/curto/links.db")));
    assert.deepEqual(readdirSync(install.folder).sort(), ["home", "xdg"]);
  });

  test("a port that is in use, or a data folder that cannot be made, is named", async (t) => {
    const { install, server } = await startCurto(t);
    const listen = `127.0.0.1:${server.port}`;
    const data = path.join(write(install, "file", ""), "data");
    for (const [settings, name] of [
      [{ listen }, listen],
      [{ listen: "127.0.0.1:0", data }, data],
    ]) {
      const { status, stderr } = await install.run(["serve"], { settings });
      assert.notEqual(status, 0);
      assert.ok(stderr.includes(name), stderr);
    }
  });

  test("--help gives the settings with their defaults", async (t) => {
    const help = await (await Install.create(t)).output(["--help"]);
    assert.match(help, /--limits\.create_per_minute.*1000/);
    assert.match(help, /--listen.*127\.0\.0\.1:8080/);
  });
});
