import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, inParallel, tally } from "../support/curto.mjs";
import { assertAllLead, assertHoldsWithinASecond, follow, newDestination, startPlainCluster } from "./drill.mjs";

test("a node killed and restarted: the others do not notice", async (t) => {
  const { cluster } = await startPlainCluster(t);
  const traffic = await cluster.startTraffic();
  const made = [];
  for (let round = 0; round < 3; round++) {
    const victim = await cluster.addNode();
    await assertAllLead(victim, made);
    const creating = inParallel(4, async () => {
      for (;;) made.push(await victim.calls.create({ long_url: newDestination() }));
    });
    const cutOff = assert.rejects(creating, { code: /ECONN|EPIPE/ });
    await traffic.flows(20);
    await victim.kill();
    await cutOff;
    await traffic.flows(20);
  }
  await traffic.finish(t);
  await assertAllLead(cluster.nodes[0], [...made, ...traffic.created]);
});

test("a node frozen while it holds the change feed's lock: the others create again", async (t) => {
  const { cluster, postgres } = await startPlainCluster(t);
  const victim = await cluster.addNode({ database: `${postgres.url}?application_name=victim` });
  const traffic = await cluster.startTraffic();
  await victim.calls.create();
  const holdsLock = `SELECT 1 FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE application_name = 'victim' AND locktype = 'advisory' AND granted`;
  // The victim's next write then pauses in the feed's table, and is frozen there.
  await postgres.sql(
    `CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql AS
      $$ BEGIN PERFORM pg_sleep(1) WHERE current_setting('application_name') = 'victim'; RETURN new; END $$`,
    "CREATE TRIGGER pause BEFORE INSERT ON changes FOR EACH ROW EXECUTE FUNCTION pause()",
  );
  const interrupted = victim.calls.post("/v1/links", { long_url: newDestination() });
  await eventually(async () => assert.ok(await postgres.sql(holdsLock)));
  victim.child.kill("SIGSTOP");
  try {
    t.diagnostic(`creates went on after ${await traffic.flows(10)} s`);
  } finally {
    victim.child.kill("SIGCONT");
  }
  await interrupted;
  await traffic.finish(t, ["creates"]);
});

test("an edit or a disable holds on every node within a second, while a long transaction is open", async (t) => {
  const { cluster, postgres } = await startPlainCluster(t);
  const [first, second] = cluster.nodes;
  const [edited, disabled, untouched] = await cluster.createWarmLinks(3);
  const traffic = await cluster.startTraffic();
  const release = await postgres.hold(`UPDATE links SET title = 'Open' WHERE code = '${untouched.code}'`);

  const waits = [];
  let long_url;
  for (let round = 0; round < 10; round++) {
    long_url = newDestination();
    await first.calls.edit(edited.code, { long_url });
    const start = performance.now();
    assert.equal(await follow(first, edited), long_url);
    await eventually(async () => assert.equal(await follow(second, edited), long_url), { seconds: 1 });
    waits.push(Math.round(performance.now() - start));
  }
  t.diagnostic(`the other node followed within ${Math.max(...waits)} ms`);
  await second.calls.edit(disabled.code, { status: "disabled" });
  await assertHoldsWithinASecond(cluster.nodes, disabled, 404);
  await release();
  await traffic.finish(t);
});

test("a node that lost its place in the change feed empties its cache", async (t) => {
  const { cluster, postgres } = await startPlainCluster(t);
  const [first, sleeper] = cluster.nodes;
  const [link] = await cluster.createWarmLinks(1);
  const long_url = newDestination();
  assert.equal(await cluster.metric(sleeper, "cache_resets"), 0);
  sleeper.child.kill("SIGSTOP");
  try {
    await first.calls.edit(link.code, { long_url });
    await first.calls.create();
    // As pruning would, an hour on.
    await postgres.sql("DELETE FROM changes WHERE version < (SELECT MAX(version) FROM changes)");
  } finally {
    sleeper.child.kill("SIGCONT");
  }
  await assertHoldsWithinASecond(cluster.nodes, link, long_url);
  // Twice, if it was frozen in the middle of a read of the feed.
  assert.ok((await cluster.metric(sleeper, "cache_resets")) >= 1);
});

test("one alias, or one idempotency key, raced from two nodes makes one link", async (t) => {
  const { cluster, postgres } = await startPlainCluster(t);
  const traffic = await cluster.startTraffic();
  const race = (fields) => inParallel(6, (index) => cluster.nodes[index % 2].calls.post("/v1/links", fields()));
  for (let round = 0; round < 25; round++) {
    const claims = await race(() => ({ long_url: newDestination(), custom_alias: `race-${round}` }));
    assert.deepEqual(tally(claims.map((reply) => reply.status)), { 201: 1, 409: 5 });
    const winner = claims.find((reply) => reply.status === 201).body;
    for (const node of cluster.nodes) await assertAllLead(node, [winner]);

    const retries = await race(() => ({ long_url: `https://example.org/${round}`, idempotency_key: `key-${round}` }));
    assert.deepEqual(tally(retries.map((reply) => reply.body.code)), { [retries[0].body.code]: 6 });
  }
  assert.equal(await postgres.sql("SELECT COUNT(*) FROM links WHERE destination LIKE 'https://example.org/%'"), "25");
  await traffic.finish(t);
});
