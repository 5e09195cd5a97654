import assert from "node:assert/strict";
import { test } from "node:test";
import { assertProblem, eventually, inParallel, requestText, tally } from "../support/curto.mjs";
import { startPostgres, startStandby } from "../support/servers/postgres.mjs";
import { startRedis } from "../support/servers/redis.mjs";
import {
  assertAllLead,
  assertHoldsWithinASecond,
  Cluster,
  follow,
  newDestination,
  secondsUntilCreates,
  sleep,
  startPlainCluster,
} from "./drill.mjs";

async function startWithReplica(t) {
  const [primary, redis] = await Promise.all([startPostgres(), startRedis()]);
  const replica = await startStandby(primary);
  const cluster = await Cluster.start(t, { database: primary.url, replicas: replica.url, redis: redis.url });
  return { cluster, primary, replica, redis };
}

const outages = {
  killed: { begin: (server) => server.kill(), end: (server) => server.start() },
  frozen: { begin: (server) => server.freeze(), end: (server) => server.thaw() },
};

for (const [name, outage] of Object.entries(outages)) {
  test(`every database ${name}: cached links redirect, others get 503, and all recovers`, async (t) => {
    const { cluster, primary, replica, redis } = await startWithReplica(t);
    const [first, second] = cluster.nodes;
    const cold = await cluster.createLinks(20);
    await redis.cli("FLUSHALL");
    const traffic = await cluster.startTraffic();

    await Promise.all([primary, replica].map(outage.begin));
    const strangers = [...cold, { code: "never-made" }];
    assert.deepEqual(tally(await Promise.all(strangers.map((link) => follow(second, link)))), { 503: 21 });
    assertProblem(await first.calls.post("/v1/links", { long_url: newDestination() }), 503);
    // Longer than a node waits before it counts the databases as gone.
    await sleep(6000);
    await traffic.flows(40, ["cached"]);
    for (const node of cluster.nodes) assert.equal((await node.request("GET", "/health/ready")).status, 200);

    await Promise.all([primary, replica].map(outage.end));
    t.diagnostic(`creates resumed after ${await secondsUntilCreates(cluster.nodes, performance.now())} s`);
    await eventually(() => assertAllLead(second, cold));
    await eventually(async () => assert.equal(await follow(second, { code: "never-made" }), 404));
    await traffic.flows();
    await traffic.finish(t, ["uncached", "creates"]);
    await assertAllLead(await cluster.addNode({ redis: undefined }), traffic.created);
  });
}

test("the replica's replay paused: new links resolve at once, and no edit is undone", async (t) => {
  const { cluster, primary, replica, redis } = await startWithReplica(t);
  const [first] = cluster.nodes;
  // Without Redis, each miss of this node goes to the replica first.
  const third = await cluster.addNode({ redis: undefined });
  const nodes = [...cluster.nodes, third];
  const [edited, disabled, ...old] = await cluster.createLinks(20);
  await replica.catchUpWith(primary);
  const traffic = await cluster.startTraffic({ nodes });

  await replica.sql("SELECT pg_wal_replay_pause()");
  await traffic.flows(100);
  const long_url = newDestination();
  await first.calls.edit(edited.code, { long_url });
  await first.calls.edit(disabled.code, { status: "disabled" });
  await assertHoldsWithinASecond(nodes, edited, long_url);
  assert.equal(await replica.sql(`SELECT destination FROM links WHERE code = '${edited.code}'`), edited.long_url);

  await redis.cli("FLUSHALL");
  const newcomer = await cluster.addNode();
  for (const node of [newcomer, ...nodes]) {
    assert.deepEqual([await follow(node, edited), await follow(node, disabled)], [long_url, 404]);
  }
  await traffic.finish(t);

  const primaryReads = await cluster.metric(third, "primary_reads");
  await assertAllLead(third, old);
  // A node remembers changes by hash, so now and then it doubts the replica about an unchanged link.
  const doubted = (await cluster.metric(third, "primary_reads")) - primaryReads;
  assert.ok(doubted < old.length / 2, `${doubted} of ${old.length} old links came from the primary`);
});

test("the replica killed: no request fails", async (t) => {
  const { cluster, replica } = await startWithReplica(t);
  const traffic = await cluster.startTraffic({
    nodes: [...cluster.nodes, await cluster.addNode({ redis: undefined })],
  });
  await replica.kill();
  await traffic.flows(100);
  await assertAllLead(await cluster.addNode({ redis: undefined }), [...traffic.created]);
  await traffic.finish(t);
});

test("the ID allocator's row locked: creates go on from the leased block", async (t) => {
  const { cluster, postgres } = await startPlainCluster(t);
  const traffic = await cluster.startTraffic();
  const release = await postgres.hold("SELECT * FROM id_ranges FOR UPDATE");

  const isLeaseWaiting = () => postgres.sql("SELECT 1 FROM pg_locks WHERE NOT granted AND locktype = 'transactionid'");
  while (!(await isLeaseWaiting())) await cluster.createLinks(250);
  await traffic.flows(100);

  await release();
  // More than the first block holds.
  for (let thousands = 0; thousands < 4; thousands++) await cluster.createLinks(1000);
  await traffic.finish(t);
});

test("overload: the API is shed first, with Retry-After, and cached links still redirect", async (t) => {
  const { cluster, postgres } = await startPlainCluster(t);
  const [flooded] = cluster.nodes;
  const traffic = await cluster.startTraffic();
  // This call needs no database, so only shedding can make it a 503.
  const probe = () => flooded.calls.post("/v1/links", { long_url: "not a URL" });
  assertProblem(await probe(), 422);

  const release = await postgres.hold("LOCK TABLE links");
  const wires = [];
  while (wires.length < 2500) wires.push(...(await inParallel(100, () => flooded.connect())));
  let flooding = true;
  const statuses = [];
  const flood = wires.map(async (wire, index) => {
    while (flooding) {
      const reply = await wire.exchange(requestText(`GET /unknown-${index} HTTP/1.1`));
      if (flooding) statuses.push(`${reply.status} ${"retry-after" in reply.headers}`);
      await sleep(100);
    }
  });
  try {
    await eventually(async () => {
      const reply = await probe();
      assertProblem(reply, 503, { detail: /busy/ });
      assert.ok(reply.headers["retry-after"]);
    });
    await traffic.flows(40, ["cached"]);
    await eventually(() => assert.ok(statuses.length > 0));
    assert.equal((await flooded.request("GET", "/health/ready")).status, 200);
  } finally {
    flooding = false;
    await release();
    await Promise.all(flood);
  }
  assert.deepEqual(new Set(statuses), new Set(["503 true"]));
  await traffic.flows();
  await traffic.finish(t, ["uncached", "creates"]);
});
