import assert from "node:assert/strict";
import { test } from "node:test";
import { Webhook } from "standardwebhooks";
import { assertProblem, eventually, Install, inParallel, startCurto, tally } from "./support/curto.mjs";
import { answerWith, neverAnswer, startSite } from "./support/site.mjs";

const LOOPBACK = { "fetch.allow": "127.0.0.1", url: "https://s.example.org" };

/** Adds a webhook with a receiver of its own. `messages()` are those that came, checked by the reference library. */
async function subscribe(t, api, { answer, ...fields } = {}) {
  const site = await startSite(t, answer);
  const { id, secret } = await api.expect(201, "POST", "/v1/webhooks", { url: `${site.url}/in`, ...fields });
  const path = `/v1/webhooks/${id}`;
  const messages = () => site.requests.map(({ body, headers }) => new Webhook(secret).verify(body, headers));
  const received = (count) => eventually(() => assert.equal(site.requests.length, count)).then(messages);
  const log = async (query = "") => (await api.expect(200, "GET", `${path}/deliveries?${query}`)).items;
  const newest = (status, attempts = 1) =>
    eventually(async () => {
      const [delivery] = await log();
      assert.deepEqual([delivery.status, delivery.attempts], [status, attempts]);
      return delivery;
    });
  return { site, secret, path, messages, received, log, newest };
}

const someLinks = (count) => Array(count).fill({ long_url: "https://example.com/" });

test("each change of a link is sent, signed, to those who want it", async (t) => {
  const { api, server, install } = await startCurto(t, LOOPBACK);
  const all = await subscribe(t, api);
  const deletions = await subscribe(t, api, { events: ["link.deleted"] });
  const others = await subscribe(t, server.api(await install.key({ workspace: "other", role: "owner" })));
  const link = await api.create({ custom_alias: "🍕", title: 'A "menu"', idempotency_key: "once" });
  await api.post("/v1/links", {
    long_url: link.long_url,
    custom_alias: "🍕",
    title: 'A "menu"',
    idempotency_key: "once",
  });
  assertProblem(await api.post("/v1/links", { long_url: link.long_url, custom_alias: "🍕" }), 409);
  await all.received(1);
  await api.edit("🍕", { title: "New" });
  await all.received(2);
  await api.remove("🍕");
  assert.deepEqual(
    (await all.received(3)).map(({ type, data }) => [type, data.short_url, data.title]),
    [
      ["link.created", link.short_url, 'A "menu"'],
      ["link.updated", link.short_url, "New"],
      ["link.deleted", link.short_url, "New"],
    ],
  );
  assert.equal((await deletions.received(1))[0].type, "link.deleted");
  assert.deepEqual(await others.log(), []);

  const delivery = await all.newest("succeeded");
  assert.deepEqual([delivery.id, delivery.response_status], [all.site.requests[2].headers["webhook-id"], 200]);
  assert.equal((await api.get(`${all.path}/deliveries/${delivery.id}`)).body.body, all.site.requests[2].body);
  assert.deepEqual(
    (await all.log(`limit=1&cursor=${delivery.id}`)).map(({ event }) => event),
    ["link.updated"],
  );
  await install.output(["shorten", "https://example.com/typed"]);
  assert.equal((await all.received(4))[3].data.long_url, "https://example.com/typed");
});

test("a failure is logged and tried again under the same ID, and no redirect is followed", async (t) => {
  const { api } = await startCurto(t, LOOPBACK);
  const hook = await subscribe(t, api, { answer: answerWith(307, { location: "/elsewhere" }) });
  await api.create();
  assert.match((await hook.newest("pending")).error, /307/);
  assert.equal((await hook.log("status=pending")).length, 1);
  assert.ok((await api.get(hook.path)).body.failing_since);
  hook.site.answer = answerWith(204);
  const { id } = await hook.newest("succeeded", 2);
  assert.equal((await api.get(hook.path)).body.failing_since, null);

  await api.expect(202, "POST", `${hook.path}/deliveries/${id}/retry`);
  await hook.received(3);
  assert.deepEqual(tally(hook.site.requests.map(({ url, headers }) => url + headers["webhook-id"])), {
    [`/in${id}`]: 3,
  });
});

test("410 disables a webhook until its owner enables it", async (t) => {
  const { api } = await startCurto(t, LOOPBACK);
  const hook = await subscribe(t, api, { answer: answerWith(410) });
  await api.expect(202, "POST", `${hook.path}/ping`);
  await hook.newest("failed");
  assert.match((await api.get(hook.path)).body.disabled_reason, /410/);
  assertProblem(await api.post(`${hook.path}/ping`), 409);
  await api.create();
  hook.site.answer = answerWith(200);
  assert.equal((await api.expect(200, "PATCH", hook.path, { enabled: true })).disabled_reason, null);
  await api.create();
  assert.deepEqual(
    (await hook.received(2)).map(({ type }) => type),
    ["ping", "link.created"],
  );
  assert.equal((await hook.log()).length, 2);
});

test("after a rotation both secrets verify, and neither is shown again", async (t) => {
  const { api } = await startCurto(t, LOOPBACK);
  const hook = await subscribe(t, api);
  const { secret } = await api.expect(200, "POST", `${hook.path}/secret`);
  assert.notEqual(secret, hook.secret);
  await api.expect(202, "POST", `${hook.path}/ping`);
  const [message] = await hook.received(1);
  const [{ body, headers }] = hook.site.requests;
  assert.deepEqual(new Webhook(secret).verify(body, headers), message);
  assert.throws(() => new Webhook(secret).verify(`${body} `, headers));
  for (const path of ["/v1/webhooks", hook.path, "/v1/audit"])
    assert.doesNotMatch(JSON.stringify(await api.expect(200, "GET", path)), /whsec_/);
});

test("receivers that never answer hold up no redirect, no click and no other receiver", async (t) => {
  const { api, server } = await startCurto(t, LOOPBACK);
  const events = ["link.created", "link.clicked"];
  const dead = await inParallel(4, () => subscribe(t, api, { events, answer: neverAnswer }));
  const live = await subscribe(t, api);
  const [{ code }] = await api.bulk(someLinks(100));
  await live.received(100);
  assert.deepEqual(tally(await inParallel(100, () => server.follow(`/${code}`))), { "https://example.com/": 100 });
  await eventually(async () => assert.equal((await api.link(code)).clicks, 100));
  for (const hook of dead) assert.ok(hook.site.requests.length > 0 && hook.site.requests.length < 20);
});

test("messages outlast a crash, and two workers send each of them once", async (t) => {
  const install = await Install.create(t, LOOPBACK);
  const key = await install.key();
  const front = await install.serve({ roles: "api" });
  const hook = await subscribe(t, front.api(key));
  const links = await front.api(key).bulk(someLinks(300));
  await front.kill();
  const workers = await inParallel(2, () => install.serve());
  await eventually(async () =>
    assert.deepEqual((await workers[0].api(key).get(`${hook.path}/deliveries?status=pending`)).body.items, []),
  );
  assert.deepEqual(
    hook
      .messages()
      .map(({ data }) => data.code)
      .sort(),
    links.map(({ code }) => code).sort(),
  );
});

test("a worker that stops hands over what it was sending, and that counts as no attempt", async (t) => {
  const install = await Install.create(t, LOOPBACK);
  const api = (await install.serve({ roles: "api" })).api(await install.key());
  const hook = await subscribe(t, api, { answer: neverAnswer });
  const worker = await install.serve();
  await api.create();
  await hook.received(1);
  await worker.stop();
  hook.site.answer = answerWith(200);
  await install.serve();
  await hook.newest("succeeded");
});

test("clicks come in batches, each once, also when the worker was away", async (t) => {
  const install = await Install.create(t, LOOPBACK);
  const server = await install.serve({ roles: "api,redirect" });
  const api = server.api(await install.key());
  const other = server.api(await install.key({ workspace: "other" }));
  const hook = await subscribe(t, api, { events: ["link.clicked"] });
  await api.expect(201, "POST", "/v1/domains", { name: "go.example.org" });
  await api.create({ custom_alias: "menu", domain: "go.example.org" });
  await server.visit(`/${(await other.create()).code}`);
  await inParallel(700, () => server.visit("/menu", { host: "go.example.org", referer: "https://news.example.com/a" }));
  await server.visit("/menu", { host: "go.example.org", "user-agent": "Twitterbot/1.0" });

  await inParallel(2, () => install.serve());
  const clicks = () => hook.messages().flatMap(({ data }) => data.clicks);
  await eventually(() => assert.ok(clicks().length >= 701), { seconds: 40 });
  await hook.newest("succeeded");
  const { time, ...person } = clicks().find(({ bot }) => !bot);
  assert.ok(Math.abs(Date.parse(time) - Date.now()) < 300_000);
  assert.deepEqual(person, {
    ...{ short_url: "https://go.example.org/menu", code: "menu", bot: false, country: null },
    ...{ device: "desktop", browser: "Firefox", system: "Linux", referrer: "news.example.com" },
  });
  assert.deepEqual(tally(clicks().map(({ bot }) => bot)), { false: 700, true: 1 });
  for (const { data } of hook.messages()) assert.ok(data.clicks.length <= 500);
});

test("bad fields are refused, and a webhook is nobody else's to see", async (t) => {
  const { api, server, install } = await startCurto(t, LOOPBACK);
  const hook = await subscribe(t, api);
  const hidden = await startSite(t, undefined, "127.0.0.2");
  for (const [field, value] of [
    ["url", hidden.url],
    ["url", null],
    ["url", hook.site.url.replace("//", "//me:secret@")],
    ["events", []],
    ["events", ["ping"]],
    ["description", "a\nb"],
  ]) {
    assertProblem(await api.post("/v1/webhooks", { url: hook.site.url, [field]: value }), 422, { field });
    assertProblem(await api.patch(hook.path, { [field]: value }), 422, { field });
  }

  const { id } = await api.expect(202, "POST", `${hook.path}/ping`);
  const other = server.api(await install.key({ workspace: "other", role: "owner" }));
  const own = await subscribe(t, other);
  assertProblem(await other.get(`${own.path}/deliveries/${id}`), 404);
  for (const path of ["", "/deliveries", `/deliveries/${id}`]) assertProblem(await other.get(hook.path + path), 404);
  for (const path of ["/ping", "/secret", `/deliveries/${id}/retry`])
    assertProblem(await other.post(hook.path + path), 404);
  assertProblem(await other.delete(hook.path), 404);

  await api.expect(204, "DELETE", hook.path);
  assertProblem(await api.get(hook.path), 404);
  await eventually(async () => assert.equal(await install.query("SELECT COUNT(*) FROM webhook_deliveries"), "0"));
});
