// What end-to-end tests import. They run the real binary, each on a store of its own.
//   TEST_BINARY          the binary; build/release/curto by default
//   TEST_STORE=postgres  use a new database of TEST_POSTGRES_URL and a key prefix in TEST_REDIS_URL, not SQLite
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { binary } from "./binary.mjs";
import { Server } from "./server.mjs";
import { psql } from "./servers/postgres.mjs";

export { assertProblem, linkPath } from "./api.mjs";
export { binary } from "./binary.mjs";
export { eventually, inParallel, tally } from "./eventually.mjs";
export { BROWSER } from "./server.mjs";
export { requestText } from "./wire.mjs";

export const onPostgres = process.env.TEST_STORE === "postgres";
/** Options for a test that is about SQLite's files, or that no store could change. */
export const sqliteOnly = { skip: onPostgres && "runs on SQLite" };

/** One store, and the commands and servers that use it. All of it goes when the test ends. */
export class Install {
  #servers = [];
  #database;

  /** `settings` has names as in TOML, and holds for every command. A value of undefined drops a preset one. */
  static async create(t, settings = {}) {
    const install = new Install();
    t.after(() => install.dispose());
    const store = onPostgres && !("database" in settings) ? await install.#createDatabase() : {};
    install.settings = { data: install.data, ...store, ...settings };
    return install;
  }

  constructor() {
    this.folder = mkdtempSync(path.join(tmpdir(), "curto-e2e-"));
    this.data = path.join(this.folder, "data");
  }

  /**
   * Runs a command to its end. Gives `{status, stdout, stderr}`. Options: `settings`, `env`, `input`, and `wrapper`,
   * a command line that is to run the binary.
   */
  async run(args, options = {}) {
    const child = this.#spawn(args, options, { timeout: 120_000, killSignal: "SIGKILL" });
    const result = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        result[name] += text;
      });
    }
    const [status, signal] = await once(child, "close");
    assert.equal(signal, null, `curto ${args.join(" ")} was killed:\n${result.stderr}`);
    return { status, ...result };
  }

  /** The trimmed output of a command that must succeed. */
  async output(args, options) {
    const { status, stdout, stderr } = await this.run(args, options);
    assert.equal(status, 0, `curto ${args.join(" ")}: ${stderr}`);
    return stdout.trim();
  }

  /** An operator's key, unless a workspace or role is named. */
  key({ workspace, role } = {}) {
    return this.output(["key", "create", ...toFlags({ workspace, role })]);
  }

  /** Starts a server on a free port of loopback. Options are those of run(), and `args`. */
  serve(settings = {}, { args = [], ...options } = {}) {
    const all = { listen: "127.0.0.1:0", ...this.settings, ...settings };
    const server = new Server(this.#spawn(["serve", ...args], { ...options, settings: all }));
    this.#servers.push(server);
    return server.listening;
  }

  /** For what no call shows: the rows of a query on the store, one a line. */
  async query(statement) {
    if (this.settings.database) return await psql(this.settings.database, statement);
    const flags = ["-readonly", "-cmd", ".timeout 10000", path.join(this.settings.data, "links.db")];
    return (await promisify(execFile)("sqlite3", [...flags, statement])).stdout.trimEnd();
  }

  async dispose() {
    const stops = await Promise.allSettled(this.#servers.map((server) => server.dispose()));
    if (this.#database) await psql(process.env.TEST_POSTGRES_URL, `DROP DATABASE ${this.#database} WITH (FORCE)`);
    rmSync(this.folder, { recursive: true, force: true });
    for (const stop of stops) assert.ifError(stop.reason);
  }

  async #createDatabase() {
    const name = `curto_${randomBytes(8).toString("hex")}`;
    await psql(process.env.TEST_POSTGRES_URL, `CREATE DATABASE ${name}`);
    this.#database = name;
    const url = new URL(process.env.TEST_POSTGRES_URL);
    url.pathname = name;
    return { database: url.href, redis: process.env.TEST_REDIS_URL, redis_prefix: name };
  }

  #spawn(args, { settings, env, input, wrapper = [] }, limits = {}) {
    const [program, ...rest] = [...wrapper, binary, ...args, ...toFlags({ ...this.settings, ...settings })];
    // Nothing of the developer's own settings or data may reach a test.
    const inherited = Object.entries(process.env).filter(([name]) => !/^(CURTO|XDG)_/.test(name));
    const environment = { ...Object.fromEntries(inherited), HOME: this.folder, CURTO_CONFIG: "/dev/null", ...env };
    const child = spawn(program, rest, { cwd: this.folder, env: environment, ...limits });
    // A command may end without reading its input.
    child.stdin.on("error", () => {}).end(input);
    return child;
  }
}

function toFlags(values) {
  return Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, String(value)]));
}

/** The usual start of a test: a fresh install, a server, an operator's key and a client that has it. */
export async function startCurto(t, settings = {}) {
  const install = await Install.create(t, { "limits.create_per_minute": 0, ...settings });
  const key = await install.key();
  const server = await install.serve();
  return { install, server, key, api: server.api(key) };
}
