import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import https from "node:https";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { assertProblem, eventually, inParallel, requestText, sqliteOnly, startCurto } from "./support/curto.mjs";
import { answerWith, neverAnswer, startSite } from "./support/site.mjs";

const LOOPBACK = { "fetch.allow": "127.0.0.1", "destinations.allow_private": true };
const HTML = { "content-type": "text/html" };

const page = (body, headers) => (response) => response.writeHead(200, { ...HTML, ...headers }).end(body);
const titleOf = (api, url) => api.expect(200, "POST", "/v1/titles", { long_url: url });

test("a title is fetched on request, through redirects, and never unasked", async (t) => {
  const { api, server } = await startCurto(t, LOOPBACK);
  const home = await startSite(t, page(gzipSync("<title>Fish &amp; chips</title>"), { "content-encoding": "gzip" }));
  const front = await startSite(t, answerWith(302, { location: `${home.url}/menu` }));
  const link = await api.create({ long_url: `${front.url}/once` });
  await server.visit(`/${link.code}`);
  await server.visit(`/${link.code}+`);

  assert.deepEqual(await titleOf(api, `${front.url}/asked`), { title: "Fish & chips", problem: null });
  assert.deepEqual(
    [...front.requests, ...home.requests].map(({ url }) => url),
    ["/asked", "/menu"],
  );
  assert.equal((await api.link(link.code)).title, null);
});

test("pages that never answer delay no create, redirect or other title", async (t) => {
  const { api, server } = await startCurto(t, { ...LOOPBACK, database_connections: 2 });
  const silent = await startSite(t, neverAnswer);
  const stuck = inParallel(12, () => titleOf(api, silent.url));
  // More than the API has threads, so none of those is waiting.
  await eventually(() => assert.equal(silent.requests.length, 12));
  const link = await api.create({ long_url: silent.url });
  assert.equal(link.title, null);
  assert.equal(await server.follow(`/${link.code}`), `${silent.url}/`);
  assert.equal((await titleOf(api, (await startSite(t, page("<title>Up</title>"))).url)).title, "Up");
  for (const { problem } of await stuck) assert.match(problem, /within 5 seconds/);
});

test("a server stops cleanly while it fetches a title for a caller who has gone", sqliteOnly, async (t) => {
  const { server, key } = await startCurto(t, LOOPBACK);
  const silent = await startSite(t, neverAnswer);
  const body = JSON.stringify({ long_url: silent.url });
  const wire = await server.connect();
  const headers = { Authorization: `Bearer ${key}`, "Content-Length": body.length };
  await wire.send(requestText("POST /v1/titles HTTP/1.1", headers, body));
  await eventually(() => assert.equal(silent.requests.length, 1));
  wire.close();
  await server.stop();
});

test("an endless page, and one that inflates, are cut off at a megabyte", async (t) => {
  const { api } = await startCurto(t, LOOPBACK);
  const site = await startSite(t, (response, { url }) => {
    response.writeHead(200, HTML).write(url === "/titled" ? "<title>Endless</title>" : "");
    const pour = () => response.write("x".repeat(65536), (closed) => closed || setImmediate(pour));
    pour();
  });
  assert.equal((await titleOf(api, `${site.url}/titled`)).title, "Endless");
  assert.match((await titleOf(api, site.url)).problem, /first megabyte/);
  site.answer = page(gzipSync(`${" ".repeat(2 ** 25)}<title>Late</title>`), { "content-encoding": "gzip" });
  assert.match((await titleOf(api, site.url)).problem, /first megabyte/);
});

test("a title in Shift_JIS is decoded where that is declared, and else left out", async (t) => {
  const { api } = await startCurto(t, LOOPBACK);
  const bytes = Buffer.from("<title>\x93\xFA\x96\x7B</title>", "latin1");
  const site = await startSite(t, page(bytes, { "content-type": "text/html; charset=Shift_JIS" }));
  const { title } = await titleOf(api, site.url);
  await api.create({ long_url: site.url, title });
  assert.equal((await api.list())[0].title, "日本");
  site.answer = page(bytes);
  assert.equal((await titleOf(api, site.url)).title, null);
});

test("a page with no title says why", sqliteOnly, async (t) => {
  const { api } = await startCurto(t, LOOPBACK);
  const site = await startSite(t);
  for (const [answer, problem] of [
    [answerWith(404, HTML), /status 404/],
    [page("<title>No</title>", { "content-type": "application/pdf" }), /not HTML/],
    [answerWith(302, { location: "/again" }), /status 302/],
    [answerWith(302, { location: `ftp://127.0.0.1:${site.port}/` }), /http/],
    [answerWith(302, { location: `http://me:secret@127.0.0.1:${site.port}/` }), /credentials/],
    [(response) => response.destroy(), /failed/],
  ]) {
    site.answer = answer;
    assert.match((await titleOf(api, site.url)).problem, problem);
  }
});

test("by default no private address is called", sqliteOnly, async (t) => {
  const { api } = await startCurto(t);
  const site = await startSite(t);
  for (const url of [site.url, `http://2130706433:${site.port}`, `http://[::ffff:127.0.0.1]:${site.port}`]) {
    assertProblem(await api.post("/v1/titles", { long_url: url }), 422, { field: "long_url" });
    assertProblem(await api.post("/v1/webhooks", { url }), 422, { field: "url" });
  }
  assert.deepEqual(site.requests, []);
});

test("a redirect cannot leave the allowed range, and a proxy in the environment is not used", sqliteOnly, async (t) => {
  const { install, key } = await startCurto(t, LOOPBACK);
  const proxy = await startSite(t);
  const server = await install.serve({}, { env: { http_proxy: proxy.url, ALL_PROXY: proxy.url, no_proxy: "" } });
  const hidden = await startSite(t, page("<title>Hidden</title>"), "127.0.0.2");
  const site = await startSite(t, answerWith(302, { location: hidden.url }));
  assert.match((await titleOf(server.api(key), site.url)).problem, /special address/);
  assert.deepEqual(
    [site, hidden, proxy].map(({ requests }) => requests.length),
    [1, 0, 0],
  );
});

test("a workspace that asks for too many titles is slowed, and others are not", sqliteOnly, async (t) => {
  const { api, server, install } = await startCurto(t, LOOPBACK);
  const site = await startSite(t, page("<title>Up</title>"));
  await eventually(async () => assertProblem(await api.post("/v1/titles", { long_url: site.url }), 429));
  assert.equal((await titleOf(server.api(await install.key({ workspace: "other" })), site.url)).title, "Up");
});

test("a certificate that nobody vouches for is refused", sqliteOnly, async (t) => {
  const { api } = await startCurto(t, LOOPBACK);
  const request = "req -x509 -newkey ed25519 -nodes -keyout - -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  const pem = execFileSync("openssl", request.split(" "), { stdio: "pipe" });
  const site = https.createServer({ key: pem, cert: pem }, page("<title>Forged</title>"));
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close());
  assert.match((await titleOf(api, `https://127.0.0.1:${site.address().port}`)).problem, /certificate is not valid/);
});
