import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, startCurto } from "../support/curto.mjs";
import { hasCitus, startCitus } from "../support/servers/citus.mjs";
import { stopAllServers } from "../support/servers/server.mjs";
import { assertAllLead, assertHoldsWithinASecond, Cluster, follow, newDestination } from "./drill.mjs";

const needsCitus = { skip: !hasCitus() && "the Citus extension is not installed" };

test("on Citus, links can be found, edited, renamed and deleted", needsCitus, async (t) => {
  const { coordinator } = await startCitus();
  const cluster = await Cluster.start(t, { database: coordinator.url });
  const [{ calls }, second] = cluster.nodes;
  const traffic = await cluster.startTraffic();

  const fields = { long_url: newDestination(), title: "Spring sale", tags: ["sale"] };
  const link = await calls.create({ ...fields, custom_alias: "spring", idempotency_key: "once" });
  assert.equal(
    (await second.calls.create({ ...fields, custom_alias: "spring", idempotency_key: "once" })).code,
    "spring",
  );
  const reusable = await calls.create({ long_url: newDestination() });
  assert.equal((await second.calls.create({ long_url: reusable.long_url, reuse_existing: true })).code, reusable.code);
  assert.deepEqual(
    [await calls.codes({ q: "spring s" }), await calls.codes({ tag: "sale" })],
    [["spring"], ["spring"]],
  );
  assert.equal((await calls.page({ limit: 20 })).items.length, 20);

  await assertAllLead(second, [link]);
  const long_url = newDestination();
  await calls.edit("spring", { custom_alias: "summer" });
  await calls.edit("summer", { long_url });
  await assertHoldsWithinASecond(cluster.nodes, link, long_url);
  await calls.remove("summer");
  await assertHoldsWithinASecond(cluster.nodes, link, 404);
  await traffic.finish(t);
});

test("one Citus worker down: only its codes fail", needsCitus, async (t) => {
  const { coordinator, workers } = await startCitus();
  const cluster = await Cluster.start(t, { database: coordinator.url });
  const links = await cluster.createLinks(100);
  const placed = await coordinator.sql(`SELECT folded FROM links`);
  const onVictim = await coordinator.sql(`SELECT folded FROM unnest(string_to_array('${placed}', chr(10))) AS folded
    JOIN pg_dist_shard_placement ON shardid = get_shard_id_for_distribution_column('links', folded)
    WHERE nodeport = ${workers[0].port}`);
  const doomed = new Set(onVictim.split("\n"));
  assert.ok(doomed.size > 20 && doomed.size < 80, `${doomed.size} of 100 links are on one worker`);
  const traffic = await cluster.startTraffic();

  await workers[0].kill();
  const expected = links.map((link) => (doomed.has(link.code.toLowerCase()) ? 503 : link.long_url));
  assert.deepEqual(await Promise.all(links.map((link) => follow(cluster.nodes[1], link))), expected);
  await traffic.flows();

  await workers[0].start();
  await eventually(() => assertAllLead(cluster.nodes[1], links));
  await traffic.finish(t, ["uncached", "creates"]);
  await assertAllLead(await cluster.addNode(), traffic.created);
});

test("migrate --to spreads a one-machine install's links over the workers", needsCitus, async (t) => {
  const { coordinator } = await startCitus();
  const { install, server, api } = await startCurto(t, { database: undefined });
  t.after(stopAllServers);
  const links = await api.bulk(Array.from({ length: 100 }, () => ({ long_url: newDestination() })));
  await server.stop();
  await install.output(["migrate", "--to", coordinator.url]);
  const onWorkers = "SELECT SUM(CAST(result AS BIGINT)) FROM run_command_on_shards('links', 'SELECT COUNT(*) FROM %s')";
  assert.equal(await coordinator.sql(onWorkers), "100");
  await assertAllLead(await install.serve({ database: coordinator.url }), links);
});
