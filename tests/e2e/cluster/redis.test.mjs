import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../support/curto.mjs";
import { startPostgres } from "../support/servers/postgres.mjs";
import { startSentinelGroup } from "../support/servers/redis.mjs";
import {
  assertHoldsWithinASecond,
  Cluster,
  follow,
  newDestination,
  sharesThroughRedis,
  startPlainCluster,
} from "./drill.mjs";

const outages = {
  killed: { begin: (redis) => redis.kill(), end: (redis) => redis.start() },
  frozen: { begin: (redis) => redis.freeze(), end: (redis) => redis.thaw() },
};

for (const [name, outage] of Object.entries(outages)) {
  test(`Redis ${name}: no request fails, and what changed meanwhile is not served stale`, async (t) => {
    const { cluster, redis } = await startPlainCluster(t);
    const [first, second] = cluster.nodes;
    const bystander = await cluster.addNode();
    await sharesThroughRedis(cluster);
    const [edited, disabled] = await cluster.createWarmLinks(2);
    assert.match(await redis.cli("--no-raw", "KEYS", "*"), new RegExp(edited.code, "i"));
    // So that a Redis that is killed comes back with the old links too.
    await redis.cli("SAVE");
    const traffic = await cluster.startTraffic();

    await outage.begin(redis);
    await traffic.flows(100);
    const long_url = newDestination();
    await first.calls.edit(edited.code, { long_url });
    await second.calls.edit(disabled.code, { status: "disabled" });
    await assertHoldsWithinASecond(cluster.nodes, edited, long_url);

    await outage.end(redis);
    assert.equal(await follow(bystander, edited), long_url);
    assert.equal(await follow(await cluster.addNode(), disabled), 404);
    await sharesThroughRedis(cluster);
    const newcomer = await cluster.addNode();
    assert.deepEqual([await follow(newcomer, edited), await follow(newcomer, disabled)], [long_url, 404]);
    await traffic.finish(t);
  });
}

test("Sentinel fails over: no request fails, and the cache and the clicks move to the new master", async (t) => {
  const [postgres, group] = await Promise.all([startPostgres(), startSentinelGroup({ password: "for-the-drill" })]);
  const cluster = await Cluster.start(t, { database: postgres.url, redis: group.url });
  await sharesThroughRedis(cluster);
  const traffic = await cluster.startTraffic();

  const start = performance.now();
  await Promise.all([group.master.kill(), group.sentinels[0].kill()]);
  await eventually(async () => assert.match(await group.replica.cli("ROLE"), /^master/), { seconds: 60 });
  await sharesThroughRedis(cluster);
  t.diagnostic(`the shared cache was in use again after ${Math.round(performance.now() - start)} ms`);
  await traffic.finish(t);

  const [link] = await cluster.createWarmLinks(1);
  await eventually(async () => assert.equal((await cluster.nodes[0].calls.stats(link.code)).clicks, 2), {
    seconds: 60,
  });
});
