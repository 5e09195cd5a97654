import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, Install, startCurto } from "../support/curto.mjs";
import { startPostgres } from "../support/servers/postgres.mjs";
import { startRedis } from "../support/servers/redis.mjs";
import { stopAllServers } from "../support/servers/server.mjs";
import { assertAllLead, follow, newDestination } from "./drill.mjs";

const oneMachine = { database: undefined, url: "https://short.example" };

test("migrate --to moves an install whole, and only into an unused database", async (t) => {
  const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
  const { install, server, key, api } = await startCurto(t, oneMachine);
  t.after(stopAllServers);
  const teamKey = await install.key({ workspace: "team" });
  const links = await api.bulk(Array.from({ length: 300 }, () => ({ long_url: newDestination(), tags: ["bulk"] })));
  const retry = { long_url: newDestination(), custom_alias: "café/😀", title: "Menu", idempotency_key: "once" };
  await api.create(retry);
  const teamLink = await server.api(teamKey).create({ long_url: newDestination() });
  const deleted = await api.create({ custom_alias: "deleted" });
  await api.remove(deleted.code);
  await assertAllLead(server, Array(7).fill(links[0]));
  await eventually(async () => assert.equal((await api.stats(links[0].code)).clicks, 7));
  const listed = await api.list();

  const whileServing = await install.run(["migrate", "--to", postgres.url]);
  assert.notEqual(whileServing.status, 0);
  assert.match(whileServing.stderr, new RegExp(`process ${server.child.pid}`));
  await server.stop();
  // With no worker, these clicks are still in the log at the move.
  const redirector = await install.serve({ roles: "redirect" });
  await assertAllLead(redirector, Array(3).fill(teamLink));
  await redirector.stop();

  assert.match(await install.output(["migrate", "--to", postgres.url]), /^links +303$/m);
  const node = await install.serve({ database: postgres.url, redis: redis.url });
  const moved = node.api(key);
  assert.deepEqual(await moved.list(), listed);
  assert.equal((await moved.stats(links[0].code)).clicks, 7);
  await eventually(async () => assert.equal((await node.api(teamKey).stats(teamLink.code)).clicks, 3));
  await assertAllLead(node, links);
  assert.deepEqual(await moved.codes({ q: "menu" }), [retry.custom_alias]);
  assert.equal((await moved.codes({ tag: "bulk" })).length, 300);
  assert.equal((await moved.post("/v1/links", retry)).body.code, retry.custom_alias);
  assert.equal(await follow(node, deleted), 404);
  assert.equal((await moved.post("/v1/links", { long_url: newDestination(), custom_alias: "deleted" })).status, 409);
  await assertAllLead(node, [await moved.create({ long_url: newDestination() })]);

  const again = await install.run(["migrate", "--to", postgres.url]);
  assert.notEqual(again.status, 0);
  assert.match(again.stderr, /already used/);
  assert.equal(await postgres.sql("SELECT COUNT(*) FROM links"), "304");
});

test("migrate --to refuses a folder that holds no store", async (t) => {
  const postgres = await startPostgres();
  const install = await Install.create(t, oneMachine);
  t.after(stopAllServers);
  const { status, stderr } = await install.run(["migrate", "--to", postgres.url]);
  assert.notEqual(status, 0);
  assert.ok(stderr.includes(install.data), stderr);
  assert.equal(await postgres.sql("SELECT COUNT(*) FROM pg_tables WHERE schemaname = 'public'"), "0");
});
