import { execFile, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";

import { privatePort, Server, unprivileged, waitUntil } from "./server.mjs";

const run = promisify(execFile);
const debianFolder = "/usr/lib/postgresql";

// Debian and Ubuntu keep the server's programs off the PATH.
export function postgresProgram(name) {
  const versions = fs.existsSync(debianFolder) ? fs.readdirSync(debianFolder).sort((a, b) => b - a) : [];
  const folders = versions.map((version) => path.join(debianFolder, version, "bin"));
  const folder = folders.find((candidate) => fs.existsSync(path.join(candidate, "postgres")));
  return path.join(folder ?? "", name);
}

// Runs statements, each in its own transaction. Returns their rows, one a line, with | between the columns.
export async function psql(url, ...statements) {
  const flags = ["-XAtq", "-v", "ON_ERROR_STOP=1", ...statements.flatMap((statement) => ["-c", statement])];
  const env = { ...process.env, PGCONNECT_TIMEOUT: "10" };
  const { stdout } = await run(postgresProgram("psql"), [...flags, url], { env, maxBuffer: 1 << 28 });
  return stdout.trimEnd();
}

// Every server that this process starts has the same superuser, so that they can reach each other.
export const superuser = { user: "postgres", password: randomBytes(12).toString("hex") };

export function postgresUrl(servers, { database = "postgres", user, password } = {}) {
  const hosts = servers.map((server) => `127.0.0.1:${server.port}`).join(",");
  return `postgres://${user ?? superuser.user}:${password ?? superuser.password}@${hosts}/${database}`;
}

// Killing a process loses nothing that it gave to the kernel, so the tests need no fsync.
export const quickSettings = {
  fsync: "off",
  shared_buffers: "32MB",
  max_connections: 200,
  dynamic_shared_memory_type: "mmap",
  unix_socket_directories: "",
  wal_keep_size: "128MB",
  wal_retrieve_retry_interval: "200ms",
};

// A server whose PostgreSQL keeps its files in the folder `data`.
export class PostgresHost extends Server {
  get url() {
    return postgresUrl([this]);
  }

  answers() {
    return this.sql("SELECT 1");
  }

  sql(...statements) {
    return psql(this.url, ...statements);
  }

  // The lines of postmaster.pid, which a clean stop removes.
  get pidFile() {
    const file = this.file("data/postmaster.pid");
    return fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n") : [];
  }

  // A server that was killed also leaves its segment of shared memory behind.
  removeFolder() {
    const segment = this.pidFile[6]?.trim().split(/\s+/)[1];
    if (segment) spawnSync("ipcrm", ["--shmem-id", segment]);
    super.removeFolder();
  }
}

class Postgres extends PostgresHost {
  stopSignal = "SIGQUIT";

  constructor(port, settings) {
    super("postgres", port, unprivileged());
    this.settings = { ...quickSettings, listen_addresses: "127.0.0.1", port, ...settings };
  }

  command() {
    const flags = Object.entries(this.settings).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
    return [postgresProgram("postgres"), "-D", this.file("data"), ...flags];
  }

  runTool(name, ...flags) {
    return run(postgresProgram(name), ["-D", this.file("data"), "--no-sync", ...flags], { ...this.user, cwd: "/" });
  }

  // Runs `statement` in a transaction that stays open, with its locks, until the returned function is called.
  async hold(statement) {
    const name = `holder_${randomBytes(4).toString("hex")}`;
    const session = psql(`${this.url}?application_name=${name}`, "BEGIN", statement, "SELECT pg_sleep(600)");
    const ended = session.catch(() => {});
    const holder = `pg_stat_activity WHERE application_name = '${name}' AND wait_event = 'PgSleep'`;
    await Promise.race([session, waitUntil("the transaction is open", () => this.sql(`SELECT 1 FROM ${holder}`))]);
    return async () => {
      await this.sql(`SELECT pg_terminate_backend(pid) FROM ${holder}`);
      await ended;
    };
  }

  async promote() {
    await this.sql("SELECT pg_promote()");
  }

  async catchUpWith(primary) {
    const position = await primary.sql("SELECT pg_current_wal_flush_lsn()");
    const question = `SELECT pg_last_wal_replay_lsn() >= '${position}'`;
    await waitUntil("the standby has caught up", async () => (await this.sql(question)) === "t");
  }
}

// `settings` are those of postgresql.conf.
export async function startPostgres(settings = {}) {
  const server = new Postgres(await privatePort(), settings);
  fs.writeFileSync(server.file("password"), superuser.password, { mode: 0o644 });
  const login = ["-U", superuser.user, "--pwfile", server.file("password"), "--auth=scram-sha-256"];
  await server.runTool("initdb", ...login, "--encoding=UTF8", "--locale=C.UTF-8");
  return server.start();
}

// An asynchronous streaming replica.
export async function startStandby(primary, settings = {}) {
  const server = new Postgres(await privatePort(), settings);
  await server.runTool("pg_basebackup", "-d", primary.url, "--write-recovery-conf", "--checkpoint=fast");
  return server.start();
}
