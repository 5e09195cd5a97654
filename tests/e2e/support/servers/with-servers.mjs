import { spawn } from "node:child_process";
import { once } from "node:events";
import os from "node:os";

import { hasClickHouse, startClickHouse } from "./clickhouse.mjs";
import { startPostgres } from "./postgres.mjs";
import { startRedis } from "./redis.mjs";
import { stopAllServers } from "./server.mjs";

const exitCodeOf = (signal) => 128 + os.constants.signals[signal];

let command;
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => (command ? command.kill(signal) : process.exit(exitCodeOf(signal))));
}

// Not every distribution packages it.
if (!hasClickHouse()) console.error("clickhouse-server is not installed, so its tests will be skipped.");
const [postgres, redis, clickhouse] = await Promise.all([
  startPostgres(),
  startRedis(),
  hasClickHouse() ? startClickHouse() : undefined,
]);
command = spawn(process.argv[2], process.argv.slice(3), {
  stdio: "inherit",
  env: {
    ...process.env,
    TEST_POSTGRES_URL: postgres.url,
    TEST_REDIS_URL: redis.url,
    TEST_CLICKHOUSE_URL: clickhouse?.url,
  },
});
const [code, signal] = await once(command, "exit");
await stopAllServers();
process.exit(code ?? exitCodeOf(signal));
