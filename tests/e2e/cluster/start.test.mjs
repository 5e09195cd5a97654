import assert from "node:assert/strict";
import { test } from "node:test";
import { Install, inParallel } from "../support/curto.mjs";
import { postgresUrl, startPostgres, superuser } from "../support/servers/postgres.mjs";
import { startRedis } from "../support/servers/redis.mjs";
import { privatePort, stopAllServers } from "../support/servers/server.mjs";

async function startInstall(t) {
  const [postgres, redis] = await Promise.all([startPostgres(), startRedis({ password: "hunter1" })]);
  const install = await Install.create(t, { database: postgres.url, redis: redis.url });
  t.after(stopAllServers);
  return { install, postgres, redis };
}

test("nodes that start together on an empty database migrate once", async (t) => {
  const { install } = await startInstall(t);
  const nodes = await inParallel(4, () => install.serve());
  const migrations = nodes.flatMap((node) => node.log.match(/Migrating the .*/g) ?? []);
  assert.ok(migrations.length > 0);
  assert.deepEqual(migrations, [...new Set(migrations)]);
});

test("a wrong URL or password stops the start, with a message that names it and holds no password", async (t) => {
  const { install, postgres, redis } = await startInstall(t);
  const closed = `127.0.0.1:${await privatePort()}`;
  const cases = [
    ["database", postgresUrl([postgres], { password: "hunter2" }), /password authentication failed/],
    ["database", postgresUrl([postgres], { database: "absent" }), /"absent" does not exist/],
    ["database", postgresUrl([postgres], { password: "a@hunter2" }), /not a PostgreSQL URL/],
    ["database", `postgres://app:hunter2@${closed}/links`, /Connection refused/],
    ["database", `mysql://app:hunter2@${closed}/links`, /postgres/],
    ["replicas", postgresUrl([postgres], { password: "hunter2" }), /password authentication failed/],
    ["redis", `redis://:hunter2@127.0.0.1:${redis.port}`, /password/],
    ["redis", `redis://127.0.0.1:${redis.port}`, /Authentication required/],
    ["redis", `redis://:hunter2@${closed}`, /Connection refused/],
    ["redis", `redis+sentinel://:hunter2@${closed}`, /not a Redis URL/],
    ["redis", `rediss://:hunter2@${closed}`, /asks for TLS|Connection refused/],
    ["clicks.log", `redis://:hunter2@127.0.0.1:${redis.port}`, /password/],
  ];
  for (const [setting, url, cause] of cases) {
    const { status, stdout, stderr } = await install.run(["serve"], {
      settings: { listen: "127.0.0.1:0", [setting]: url },
    });
    assert.notEqual(status, 0, url);
    assert.ok(stderr.includes(setting), stderr);
    assert.match(stderr, cause);
    assert.doesNotMatch(stdout + stderr, new RegExp(`hunter|${superuser.password}`));
  }
});
