// What scripts/cluster runs. Usage: try-out.mjs BINARY [flags for each node]
import { execFileSync } from "node:child_process";

import { startPostgres, startStandby } from "./postgres.mjs";
import { startRedis } from "./redis.mjs";
import { privatePort, Server, stopAllServers } from "./server.mjs";

const [binary, ...flags] = process.argv.slice(2);

class CurtoNode extends Server {
  stopSignal = "SIGTERM";
  url = `http://127.0.0.1:${this.port}`;

  command() {
    return [binary, "serve", "--listen", `127.0.0.1:${this.port}`, "--data", this.file("data"), ...flags];
  }

  async answers() {
    return (await fetch(`${this.url}/health/ready`)).ok;
  }
}

let nodes = [];
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, async () => {
    await Promise.all(nodes.map((node) => node.stop()));
    await stopAllServers();
    process.exit(0);
  });
}

const [primary, redis] = await Promise.all([startPostgres(), startRedis()]);
const replica = await startStandby(primary);
Object.assign(process.env, { CURTO_DATABASE: primary.url, CURTO_REPLICAS: replica.url, CURTO_REDIS: redis.url });
const key = execFileSync(binary, ["key", "create"], { encoding: "utf8" }).trim();
nodes = await Promise.all([1, 2].map(async () => new CurtoNode("node", await privatePort()).start()));

const parts = { "Node 1": nodes[0], "Node 2": nodes[1], Primary: primary, Replica: replica, Redis: redis };
for (const [name, part] of Object.entries(parts)) {
  console.log(`${name.padEnd(8)} ${part.url}\n         process ${part.pid}, log ${part.file("log")}`);
}
console.log(`
Make a link on one node, and follow it on the other:

  curl ${nodes[0].url}/v1/links -H 'Authorization: Bearer ${key}' \\
    -H 'Content-Type: application/json' -d '{"long_url": "https://example.com/", "custom_alias": "hello"}'
  curl -i ${nodes[1].url}/hello

Then kill any part and follow it again. Ctrl-C stops everything and deletes the data.`);
// Stays until then, even if every part is killed.
setInterval(() => {}, 60_000);
