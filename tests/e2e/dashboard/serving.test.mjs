import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { test } from "node:test";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import { startCurto } from "../support/curto.mjs";
import { startSite } from "../support/site.mjs";
import { assertSound, button, clipboard, field, fillIn, newPage, PHONE, see } from "./browser.mjs";
import { PLAIN_HOST } from "./chromium.mjs";
import { OPERATOR, startFresh } from "./fresh.mjs";
import { startLoggedIn } from "./logins.mjs";

test("assets are compressed and kept for good, and the page never redirects or names a host", async (t) => {
  const { server } = await startCurto(t, { url: "https://example.org/s" });
  const page = await server.visit("/s/admin/");
  for (const path of ["/s/admin", "/admin", "/admin/settings/keys", "/admin/index.html"]) {
    const { status, headers, text } = await server.visit(path);
    assert.deepEqual([status, headers["cache-control"], text], [200, "no-cache", page.text]);
  }
  assert.doesNotMatch(page.text, /\/\//);

  const [, script] = page.text.match(/src="(\/s\/admin\/assets\/main-\w{8}\.js)"/);
  const get = (encodings) => server.visit(script, { "accept-encoding": encodings });
  const plain = await get("");
  assert.match(plain.headers["cache-control"], /immutable/);
  assert.equal(plain.headers.vary, "Accept-Encoding");
  assert.deepEqual(brotliDecompressSync((await get("gzip, br")).bytes), plain.bytes);
  assert.deepEqual(gunzipSync((await get("br;q=0, gzip")).bytes), plain.bytes);

  const missing = await server.visit("/admin/assets/main-00000000.js");
  assert.deepEqual([missing.status, missing.headers["cache-control"]], [404, "no-store"]);
  assert.equal((await server.request("POST", "/admin/")).status, 405);
  assert.match((await server.visit("/admin/licences.txt")).text, /Open Font License/);
});

test("the first view needs at most 100 KB, even with gzip, and no map", async (t) => {
  const { page, admin, server } = await startLoggedIn(t);
  const paths = [];
  page.on("request", (request) => request.url().startsWith(admin) && paths.push(new URL(request.url()).pathname));
  await page.goto(`${admin}/`, { waitUntil: "networkidle" });
  await see(page, "No links yet");
  const replies = await Promise.all(paths.map((path) => server.visit(path, { "accept-encoding": "gzip" })));
  const bytes = replies.reduce((sum, reply) => sum + reply.bytes.length, 0);
  assert.ok(bytes > 10_000 && bytes <= 100_000, `${bytes} bytes`);
  assert.doesNotMatch(paths.join(), /world-map|chart/);
});

test("the page cannot be framed, and runs no script but its own", async (t) => {
  const { page, admin } = await startLoggedIn(t);
  const site = await startSite(t, (response) =>
    response.setHeader("content-type", "text/html").end(`<iframe src="${admin}/">`),
  );
  page.context().removeAllListeners("console");
  await page.goto(site.url);
  assert.match(page.frames()[1].url(), /^chrome-error:/);

  await page.goto(admin);
  await assert.rejects(
    page.evaluate(() => document.body.insertAdjacentHTML("beforeend", "<b>")),
    /TrustedHTML/,
  );
  await assert.rejects(page.evaluate((url) => fetch(url, { mode: "no-cors" }), `${site.url}/out`));
  assert.ok(!site.requests.some(({ url }) => url === "/out"));
});

test("it works behind a proxy, under a path, on plain HTTP", async (t) => {
  const page = await newPage(t);
  const proxy = http.createServer();
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());
  const url = `http://${PLAIN_HOST}:${proxy.address().port}/go`;
  const { server, token } = await startFresh(t, { url });
  proxy.on("request", (request, response) => {
    if (!request.url.startsWith("/go/")) return response.writeHead(404).end();
    const { method, headers } = request;
    const onward = http.request(server.origin + request.url.slice("/go".length), { method, headers, agent: false });
    onward.on("response", (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)));
    request.pipe(onward).on("error", () => response.destroy());
  });

  await page.goto(`${url}/admin/setup#${token}`);
  await fillIn(page, { Email: OPERATOR.email, Password: OPERATOR.password });
  await page.keyboard.press("Enter");
  await fillIn(page, { Destination: "example.com" });
  await page.keyboard.press("Enter");
  await see(page, "Copied");
  await page.getByRole("link", { name: "Settings" }).click();
  await see(page, "Workspace name");
  assert.equal(page.url(), `${url}/admin/settings`);
  // Only a secure origin may read the clipboard.
  await page.goto(`${server.origin}/health`);
  assert.match(await clipboard(page), new RegExp(`^${url}/\\w{7}$`));
});

test("the browser chooses the language, of the dashboard and of the visitors' pages", async (t) => {
  const { page, admin, api, server } = await startLoggedIn(t, { locale: "pt-BR", viewport: PHONE });
  await page.goto(admin);
  await see(page, "Ainda não há links");
  await assertSound(page);

  const language = async (accepted) =>
    (await server.visit("/none", { "accept-language": accepted })).text.match(/lang="(\w+)"/)[1];
  const cases = {
    "": "en",
    "es-MX": "es",
    "de, PT-br;q=0.8, en;q=0.7": "pt",
    "pt, es": "pt",
    "es;q=0.1, en": "en",
    "es;q=0": "en",
    est: "en",
  };
  for (const [accepted, expected] of Object.entries(cases)) assert.equal(await language(accepted), expected, accepted);
  assert.ok((await server.visit("/none")).bytes.length < 1100);
  await page.goto(`${server.origin}/none`);
  await see(page, "Link não encontrado");
  await assertSound(page);
  await api.create({ custom_alias: "locked", password: "secret" });
  await page.goto(`${server.origin}/locked`);
  await assertSound(page);
});

test("a visitor opens a link with a password, with scripts off", async (t) => {
  const site = await startSite(t, (response) => response.end("Arrived"));
  const page = await newPage(t, { javaScriptEnabled: false });
  const { api } = await startCurto(t, { "destinations.allow_private": true });
  await page.goto((await api.create({ long_url: site.url, password: "secret" })).short_url);
  await field(page, "Password").fill("guess");
  await button(page, "Continue").click();
  await see(page, "That is not the password.");
  await field(page, "Password").fill("secret");
  await button(page, "Continue").click();
  await see(page, "Arrived");
});
