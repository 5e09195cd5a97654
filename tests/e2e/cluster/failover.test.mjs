import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../support/curto.mjs";
import { startPatroni } from "../support/servers/patroni.mjs";
import { startRedis } from "../support/servers/redis.mjs";
import { assertAllLead, Cluster, newDestination, secondsUntilCreates, startPlainCluster } from "./drill.mjs";

async function failOver(t, fault) {
  const [patroni, redis] = await Promise.all([startPatroni(), startRedis()]);
  const cluster = await Cluster.start(t, { database: patroni.url, redis: redis.url });
  const traffic = await cluster.startTraffic();

  const start = performance.now();
  await fault(patroni.primary);
  const isPromoted = async () => assert.equal(await patroni.standby.sql("SELECT pg_is_in_recovery()"), "f");
  await eventually(isPromoted, { seconds: 60 });
  const promotion = Math.round(performance.now() - start) / 1000;
  const creates = await secondsUntilCreates(cluster.nodes, start);
  t.diagnostic(`Patroni promoted the standby after ${promotion} s, and creates resumed after ${creates} s`);
  await traffic.flows(100);
  await traffic.finish(t, ["uncached", "creates"]);

  const stored = new Set((await patroni.standby.sql("SELECT code || ' ' || destination FROM links")).split("\n"));
  const lost = traffic.created.filter((link) => !stored.has(`${link.code} ${link.long_url}`));
  assert.deepEqual(lost, []);
  for (const node of cluster.nodes) await assertAllLead(node, traffic.created);
  return { promotion, creates };
}

test("the primary killed: Patroni promotes the standby, creates resume, and no 201 is lost", async (t) => {
  const { creates } = await failOver(t, (primary) => primary.signalPostgres("SIGKILL"));
  assert.ok(creates < 15);
});

// No connection is closed, so only timeouts can tell. When Patroni acts depends on its version's shortest lease.
test("the primary's whole machine frozen: creates resume soon after the promotion", async (t) => {
  const { promotion, creates } = await failOver(t, (primary) => primary.freeze());
  assert.ok(creates - promotion < 8);
});

test("a create whose wait for the synchronous standby is cancelled gets no 201", async (t) => {
  const { cluster, postgres } = await startPlainCluster(t);
  const [node] = cluster.nodes;
  await node.calls.create();
  const waitForStandby = (names) =>
    postgres.sql(`ALTER SYSTEM SET synchronous_standby_names = '${names}'`, "SELECT pg_reload_conf()");
  const cancelWaits = () =>
    postgres.sql("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
  await waitForStandby("absent");
  try {
    // The first tries may come before the server has read the setting.
    await eventually(async () => {
      let reply;
      const creating = node.calls.post("/v1/links", { long_url: newDestination() }).then((answer) => {
        reply = answer;
      });
      while (!reply) await cancelWaits();
      await creating;
      assert.equal(reply.status, 503);
      assert.match(node.log, /may not be durable/);
    });
  } finally {
    await waitForStandby("");
  }
});
