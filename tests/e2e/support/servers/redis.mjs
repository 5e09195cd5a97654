import { execFile } from "node:child_process";
import fs from "node:fs";
import { promisify } from "node:util";

import { privatePort, Server, waitUntil } from "./server.mjs";

const run = promisify(execFile);

class Redis extends Server {
  constructor(name, port, { password, lines, flags = [] }) {
    super(name, port);
    this.password = password;
    this.flags = flags;
    fs.writeFileSync(this.file("redis.conf"), [`port ${port}`, "bind 127.0.0.1", ...lines].join("\n"));
  }

  get url() {
    return `redis://${this.password ? `:${this.password}@` : ""}127.0.0.1:${this.port}`;
  }

  command() {
    return ["redis-server", this.file("redis.conf"), ...this.flags];
  }

  async answers() {
    return (await this.cli("PING")) === "PONG";
  }

  // Returns the reply, one value a line.
  async cli(...words) {
    const env = { ...process.env, REDISCLI_AUTH: this.password };
    const { stdout } = await run("redis-cli", ["-h", "127.0.0.1", "-p", this.port, ...words], { env, timeout: 10_000 });
    return stdout.trimEnd();
  }
}

// It writes to disk only on SAVE, and loads that at the next start.
export async function startRedis({ password, replicaOf } = {}) {
  const lines = ['save ""', "repl-diskless-sync-delay 0"];
  if (password) lines.push(`requirepass ${password}`, `masterauth ${password}`);
  if (replicaOf) lines.push(`replicaof 127.0.0.1 ${replicaOf.port}`);
  const server = await new Redis("redis", await privatePort(), { password, lines }).start();
  if (replicaOf) {
    await waitUntil("the replica is in step", async () => (await replicaOf.cli("INFO")).includes("state=online"));
  }
  return server;
}

// A master, its replica and three Sentinels, ready to fail over.
export async function startSentinelGroup({ password } = {}) {
  const master = await startRedis({ password });
  const replica = await startRedis({ password, replicaOf: master });
  const lines = [
    `sentinel monitor curto 127.0.0.1 ${master.port} 2`,
    "sentinel down-after-milliseconds curto 1500",
    "sentinel failover-timeout curto 3000",
    ...(password ? [`sentinel auth-pass curto ${password}`] : []),
  ];
  const startSentinel = async () =>
    new Redis("sentinel", await privatePort(), { lines, flags: ["--sentinel"] }).start();
  const sentinels = await Promise.all([startSentinel(), startSentinel(), startSentinel()]);
  for (const sentinel of sentinels) {
    await waitUntil("Sentinel knows the group", async () => /slaves=1,sentinels=3/.test(await sentinel.cli("INFO")));
  }
  const hosts = sentinels.map((sentinel) => `127.0.0.1:${sentinel.port}`).join(",");
  return { master, replica, sentinels, url: `redis+sentinel://${password ? `:${password}@` : ""}${hosts}/curto` };
}
