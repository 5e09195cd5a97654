import fs from "node:fs";
import path from "node:path";

import { PostgresHost, postgresProgram, postgresUrl, quickSettings, superuser } from "./postgres.mjs";
import { privatePort, Server, signalAll, unprivileged, waitUntil, withDescendants } from "./server.mjs";

class Etcd extends Server {
  constructor(port, peerPort) {
    super("etcd", port);
    this.url = `http://127.0.0.1:${port}`;
    this.peerUrl = `http://127.0.0.1:${peerPort}`;
  }

  command() {
    return [
      "etcd",
      `--data-dir=${this.file("data")}`,
      `--listen-client-urls=${this.url}`,
      `--advertise-client-urls=${this.url}`,
      `--listen-peer-urls=${this.peerUrl}`,
      `--initial-advertise-peer-urls=${this.peerUrl}`,
      `--initial-cluster=default=${this.peerUrl}`,
    ];
  }

  async answers() {
    return (await fetch(`${this.url}/health`)).ok;
  }
}

// One machine: Patroni, and the PostgreSQL that it runs.
class Member extends PostgresHost {
  constructor(port, apiPort, etcd) {
    super("patroni", port, unprivileged());
    this.apiPort = apiPort;
    const login = { username: superuser.user, password: superuser.password };
    const settings = {
      scope: "curto",
      name: `member${port}`,
      etcd3: { host: `127.0.0.1:${etcd.port}` },
      restapi: { listen: `127.0.0.1:${apiPort}`, connect_address: `127.0.0.1:${apiPort}` },
      watchdog: { mode: "off" },
      bootstrap: {
        dcs: { ttl: 9, loop_wait: 1, retry_timeout: 4, primary_start_timeout: 0, synchronous_mode: true },
        initdb: ["no-sync", { encoding: "UTF8" }, { locale: "C.UTF-8" }, { auth: "scram-sha-256" }],
      },
      postgresql: {
        listen: `127.0.0.1:${port}`,
        connect_address: `127.0.0.1:${port}`,
        data_dir: this.file("data"),
        bin_dir: path.dirname(postgresProgram("postgres")),
        pgpass: this.file("pgpass"),
        authentication: { superuser: login, replication: login },
        parameters: quickSettings,
        basebackup: ["no-sync", { checkpoint: "fast" }],
      },
    };
    fs.writeFileSync(this.file("patroni.yml"), JSON.stringify(settings), { mode: 0o644 });
  }

  command() {
    return ["patroni", this.file("patroni.yml")];
  }

  // Patroni detaches PostgreSQL, so it is no descendant.
  signalPostgres(name) {
    const pid = Number(this.pidFile[0]);
    const commandLine = `/proc/${pid}/cmdline`;
    if (!fs.existsSync(commandLine) || !fs.readFileSync(commandLine, "utf8").includes(this.folder)) return [];
    const family = withDescendants(pid);
    signalAll(family, name);
    return family;
  }

  signal(name) {
    return [...super.signal(name), ...this.signalPostgres(name)];
  }
}

// A primary and its synchronous standby. `url` lists both.
export async function startPatroni() {
  const etcd = await new Etcd(await privatePort(), await privatePort()).start();
  const startMember = async () => new Member(await privatePort(), await privatePort(), etcd).start();
  const primary = await startMember();
  const standby = await startMember();
  const question = "SELECT sync_state FROM pg_stat_replication";
  await waitUntil("the standby is synchronous", async () => (await primary.sql(question)) === "sync");
  const isKnown = async () => (await fetch(`http://127.0.0.1:${standby.apiPort}/synchronous`)).ok;
  await waitUntil("Patroni knows its synchronous standby", isKnown);
  return { primary, standby, url: postgresUrl([primary, standby]) };
}
