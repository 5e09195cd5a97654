// The click log or the statistics store is down or frozen: redirects go on, and every click is counted afterwards.
import assert from "node:assert/strict";
import test from "node:test";
import { assertProblem, eventually, Install, inParallel, startCurto, tally } from "../support/curto.mjs";
import { hasClickHouse, startClickHouse } from "../support/servers/clickhouse.mjs";
import { startPostgres } from "../support/servers/postgres.mjs";
import { startRedis } from "../support/servers/redis.mjs";

const needsClickHouse = { skip: !hasClickHouse() && "ClickHouse is not installed" };
const VISITS = 1000;

const parts = [
  ["Redis as the log", "clicks.log", startRedis, {}],
  ["PostgreSQL as the store", "clicks.statistics", startPostgres, {}],
  ["ClickHouse as the store", "clicks.statistics", startClickHouse, needsClickHouse],
];

for (const [name, setting, start, options] of parts) {
  test(`${name} is frozen, and then killed`, options, async (t) => {
    const part = await start();
    const { server, api, key } = await startCurto(t, { [setting]: part.url });
    t.after(() => part.stop());
    const { code, long_url } = await api.create();
    let sent = 0;
    const visit = async () => {
      assert.deepEqual(tally(await inParallel(VISITS, () => server.follow(`/${code}`))), { [long_url]: VISITS });
      sent += VISITS;
    };
    const allCounted = () =>
      eventually(async () => assert.equal((await api.stats()).devices[0].clicks, sent), { seconds: 60 });
    const complains = async () => {
      const before = server.log.length;
      await visit();
      await eventually(() => assert.match(server.log.slice(before), /"warning","message":"click-(log|rollup)/), {
        seconds: 60,
      });
    };
    await visit();
    await allCounted();

    part.freeze();
    await complains();
    await visit();
    part.thaw();
    await allCounted();

    await part.kill();
    await visit();
    if (setting === "clicks.statistics") {
      assertProblem(await api.get("/v1/stats"), 503);
      assert.equal((await api.link(code)).clicks, null);
    }
    await part.start();
    await allCounted();
    assert.equal(await server.metric("curto_clicks_dropped_total", key), 0);
  });
}

test("a node starts and redirects while ClickHouse is down, but not if it is refused", needsClickHouse, async (t) => {
  const clickhouse = await startClickHouse();
  const install = await Install.create(t);
  t.after(() => clickhouse.stop());
  const wrong = clickhouse.url.replace("//", "//default:hunter2@");
  const refused = await install.run(["serve"], { settings: { listen: "127.0.0.1:0", "clicks.statistics": wrong } });
  assert.match(refused.stderr, /clicks\.statistics/);
  assert.doesNotMatch(refused.stderr, /hunter2/);

  await clickhouse.kill();
  const key = await install.key();
  const server = await install.serve({ "clicks.statistics": clickhouse.url });
  const { code, long_url } = await server.api(key).create();
  assert.equal(await server.follow(`/${code}`), long_url);
  await clickhouse.start();
  await eventually(async () => assert.equal((await server.api(key).stats(code)).clicks, 1));
});

test("workers that are killed again and again leave the count exact", async (t) => {
  const redis = await startRedis();
  const { install, server, api } = await startCurto(t, { "clicks.log": redis.url, roles: "redirect,api" });
  t.after(() => redis.stop());
  const { code } = await api.create();
  const workers = await inParallel(2, () => install.serve({ roles: "worker" }));
  for (let round = 0; round < 12; round++) {
    await inParallel(VISITS, () => server.visit(`/${code}`));
    await workers[round % 2].kill();
    workers[round % 2] = await install.serve({ roles: "worker" });
  }
  await eventually(async () => {
    assert.equal((await api.stats()).clicks, 12 * VISITS);
    assert.equal(await redis.cli("XLEN", (await redis.cli("KEYS", "*clicks")).trim()), "0");
  });
  assert.equal((await api.stats(code)).devices[0].clicks, 12 * VISITS);
});

test("two installs that share a Redis each count their own clicks", async (t) => {
  const redis = await startRedis();
  const settings = { "clicks.log": redis.url, redis_prefix: "curto:" };
  const installs = [await startCurto(t, settings), await startCurto(t, settings)];
  t.after(() => redis.stop());
  const codes = await Promise.all(installs.map(async ({ api }) => (await api.create()).code));
  for (let round = 1; round <= 5; round++) {
    await installs[0].server.visit(`/${codes[0]}`);
    await inParallel(10, () => installs[1].server.visit(`/${codes[1]}`));
    const counts = () => Promise.all(installs.map(async ({ api }) => (await api.stats()).clicks));
    await eventually(async () => assert.deepEqual(await counts(), [round, 10 * round]));
  }
});
