import { execFileSync } from "node:child_process";
import fs from "node:fs";

import { postgresProgram, startPostgres, superuser } from "./postgres.mjs";

export function hasCitus() {
  const folder = execFileSync(postgresProgram("pg_config"), ["--sharedir"], { encoding: "utf8" }).trim();
  return fs.existsSync(`${folder}/extension/citus.control`);
}

async function startNode() {
  const node = await startPostgres({
    shared_preload_libraries: "citus",
    "citus.local_hostname": "127.0.0.1",
    "citus.shard_count": 4,
  });
  await node.sql(
    "CREATE EXTENSION citus",
    `INSERT INTO pg_dist_authinfo VALUES (0, '${superuser.user}', 'password=${superuser.password}')`,
  );
  return node;
}

export async function startCitus() {
  const [coordinator, ...workers] = await Promise.all([startNode(), startNode(), startNode()]);
  await coordinator.sql(
    `SELECT citus_set_coordinator_host('127.0.0.1', ${coordinator.port})`,
    ...workers.map((worker) => `SELECT citus_add_node('127.0.0.1', ${worker.port})`),
  );
  return { coordinator, workers };
}
