import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { eventually } from "../support/curto.mjs";
import { postgresProgram, postgresUrl, startPostgres, startStandby } from "../support/servers/postgres.mjs";
import { startRedis } from "../support/servers/redis.mjs";
import {
  assertAllLead,
  assertHoldsWithinASecond,
  Cluster,
  follow,
  newDestination,
  secondsUntilCreates,
  sharesThroughRedis,
  startPlainCluster,
} from "./drill.mjs";

const run = promisify(execFile);

async function assertForgotten(cluster, node, lost) {
  const lostCodes = new Set(lost.map((link) => link.code));
  const reissued = (await cluster.createLinks(500, node)).filter((link) => lostCodes.has(link.code));
  assert.deepEqual(reissued, []);
  await eventually(async () => assert.equal(await follow(node, lost[0]), 404));
  for (const link of lost) assert.equal(await follow(node, link), 404);
}

test("a promotion that lost rows: nodes forget them, and no lost code goes to a new link", async (t) => {
  const [primary, redis] = await Promise.all([startPostgres(), startRedis()]);
  const standby = await startStandby(primary);
  const cluster = await Cluster.start(t, { database: postgresUrl([primary, standby]), redis: redis.url });
  const [edited, ...kept] = await cluster.createWarmLinks(20);
  await standby.catchUpWith(primary);
  await standby.kill();

  // This node's lease is lost as well, so the standby would give the same IDs out again.
  const doomed = await cluster.addNode();
  const lost = await cluster.createLinks(200, doomed);
  await doomed.calls.edit(edited.code, { long_url: newDestination() });
  for (const node of cluster.nodes) await assertAllLead(node, lost);
  await doomed.stop();
  await primary.kill();
  await standby.start();
  await standby.promote();
  assert.equal(await standby.sql("SELECT COUNT(*) FROM links"), "20");

  const nodes = [...cluster.nodes, await cluster.addNode()];
  await secondsUntilCreates(nodes, performance.now());
  for (const node of nodes) {
    await assertForgotten(cluster, node, lost);
    await assertAllLead(node, [edited, ...kept]);
  }
  for (const node of cluster.nodes) assert.ok((await cluster.metric(node, "cache_resets")) > 0);
});

const backups = {
  dump: {
    take: (postgres, file) => run(postgresProgram("pg_dump"), ["--format=custom", `--file=${file}`, postgres.url]),
    async restore(postgres, file) {
      await postgres.sql("DROP SCHEMA public CASCADE", "CREATE SCHEMA public");
      await run(postgresProgram("pg_restore"), [`--dbname=${postgres.url}`, file]);
    },
  },
  // To PostgreSQL, this one looks like a restart after a crash.
  "disk snapshot": {
    async take(postgres, file) {
      postgres.freeze();
      await run("cp", ["-a", postgres.file("data"), file]).finally(() => postgres.thaw());
    },
    async restore(postgres, file) {
      await postgres.kill();
      await run("mv", [postgres.file("data"), postgres.file("lost")]);
      await run("mv", [file, postgres.file("data")]);
      await postgres.start();
    },
  },
};

for (const [name, backup] of Object.entries(backups)) {
  test(`a ${name} restored: Redis forgets what was lost, and no lost code goes to a new link`, async (t) => {
    const { cluster, postgres, redis } = await startPlainCluster(t, { redis_prefix: "drill:" });
    await sharesThroughRedis(cluster);
    const [edited, ...kept] = await cluster.createLinks(20);
    await backup.take(postgres, postgres.file("backup"));
    const doomed = await cluster.addNode();
    const lost = [];
    while (lost.length < 200) lost.push(...(await cluster.createLinks(5, doomed)));
    const version = await postgres.sql("SELECT MAX(version) FROM changes");
    const position = () =>
      redis.cli("EVAL", "return (struct.unpack('<i8', redis.call('GET', KEYS[1]), 17))", "1", "drill:position");
    await eventually(async () => assert.equal(await position(), version));
    for (const node of [doomed, ...cluster.nodes]) await node.stop();

    await backup.restore(postgres, postgres.file("backup"));
    const nodes = [await cluster.addNode(), await cluster.addNode()];
    const long_url = newDestination();
    await nodes[0].calls.edit(edited.code, { long_url });
    await assertHoldsWithinASecond(nodes, edited, long_url);
    await assertForgotten(cluster, nodes[1], lost);
    await assertAllLead(nodes[1], kept);
  });
}
