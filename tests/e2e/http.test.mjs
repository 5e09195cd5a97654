import assert from "node:assert/strict";
import { networkInterfaces } from "node:os";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertProblem, inParallel, requestText, sqliteOnly, startCurto } from "./support/curto.mjs";

const VISIT = requestText("GET /menu HTTP/1.1");
const BODY = '{"long_url":"https://example.com/made"}';
const chunk = (text) => `${text.length.toString(16)}\r\n${text}\r\n`;

async function start(t, settings) {
  const curto = await startCurto(t, settings);
  await curto.api.create({ custom_alias: "menu" });
  const post = (headers, body, version = "1.1") =>
    requestText(
      `POST /v1/links HTTP/${version}`,
      { Authorization: `Bearer ${curto.key}`, "Content-Type": "application/json", ...headers },
      body,
    );
  return { ...curto, post, wire: await curto.server.connect() };
}

// These are about the connection, and some of them wait for seconds.
describe("HTTP", { concurrency: 4, ...sqliteOnly }, () => {
  test("a head must arrive within 10 seconds, however it trickles", async (t) => {
    const { server, wire: silent } = await start(t);
    const [trickling, kept] = await inParallel(2, () => server.connect());
    await kept.exchange(VISIT);
    const began = Date.now();
    trickling.send("GET /menu HTTP/1.1\r\n");
    const drip = setInterval(() => trickling.send("A: b\r\n"), 500);
    const reply = await trickling.reply().finally(() => clearInterval(drip));
    assertProblem(reply, 408, { detail: /10 seconds/ });
    assert.ok(Date.now() - began >= 9000);
    assert.equal(await silent.closed(), "");
    assert.equal((await kept.exchange(VISIT)).status, 302, "an idle connection has longer");
  });

  test("1.1 keeps the connection unless told to close it", async (t) => {
    const { wire } = await start(t);
    for (const [target, status] of Object.entries({
      "/menu": 302,
      "/missing": 404,
      "/health": 200,
      "/v1/links": 401,
    })) {
      assert.equal((await wire.exchange(requestText(`GET ${target} HTTP/1.1`))).status, status);
    }
    const { headers } = await wire.exchange(requestText("GET /menu HTTP/1.1", { Connection: "close" }) + VISIT);
    assert.equal(headers.connection, "close");
    assert.ok(Math.abs(Date.parse(headers.date) - Date.now()) < 60_000, headers.date);
    assert.equal(await wire.closed(), "");
  });

  test("1.0 needs no Host, and closes unless told to keep alive", async (t) => {
    const { wire, post } = await start(t);
    const kept = await wire.exchange(post({ Connection: "keep-alive", "Content-Length": BODY.length }, BODY, "1.0"));
    assert.deepEqual([kept.status, kept.headers.connection], [201, "keep-alive"]);
    assert.equal((await wire.exchange("GET /menu HTTP/1.0\r\n\r\n")).status, 302);
    assert.equal(await wire.closed(), "");
  });

  test("a target may be a whole URL", async (t) => {
    const { wire } = await start(t);
    const { headers } = await wire.exchange(requestText("GET http://localhost/menu?a=1 HTTP/1.1"));
    assert.equal(headers.location, "https://example.com/?a=1");
  });

  test("HEAD gets no body", async (t) => {
    const { wire } = await start(t);
    wire.send(requestText("HEAD /missing HTTP/1.1") + VISIT);
    assert.equal((await wire.reply({ head: true })).status, 404);
    assert.equal((await wire.reply()).status, 302);
  });

  test("pipelined requests are answered in order, whether or not they need the store", async (t) => {
    const { wire, post } = await start(t);
    let requests = "";
    for (let i = 0; i < 50; i++) {
      const body = JSON.stringify({ long_url: `https://example.com/${i}`, custom_alias: `a${i}` });
      const visit = requestText(`GET /a${i} HTTP/1.1`);
      requests += visit + post({ "Content-Length": body.length }, body) + VISIT + visit;
    }
    wire.send(requests);
    for (let i = 0; i < 50; i++) {
      assert.equal((await wire.reply()).status, 404);
      assert.equal((await wire.reply()).body.code, `a${i}`);
      assert.equal((await wire.reply()).headers.location, "https://example.com/");
      assert.equal((await wire.reply()).headers.location, `https://example.com/${i}`);
    }
  });

  test("a client that is slow to read still gets every reply", async (t) => {
    const { wire, api, server } = await start(t);
    const { code, long_url } = await api.create({ long_url: `https://example.com/${"a".repeat(16_000)}` });
    wire.socket.pause();
    await wire.send(Array.from({ length: 1000 }, (_, i) => requestText(`GET /${code}?${i} HTTP/1.1`)).join(""));
    assert.equal(await server.follow("/menu"), "https://example.com/");
    await sleep(200);
    wire.socket.resume();
    for (let i = 0; i < 1000; i++) assert.equal((await wire.reply()).headers.location, `${long_url}?${i}`);
  });

  test("a request may come a byte at a time", async (t) => {
    const { wire, post } = await start(t);
    for (const byte of post({ "Transfer-Encoding": "chunked" }, `${chunk(BODY)}0\r\n\r\n`) + VISIT) {
      await wire.send(byte);
      await sleep(1);
    }
    assert.equal((await wire.reply()).status, 201);
    assert.equal((await wire.reply()).status, 302);
  });

  test("a client may shut its side after the request", async (t) => {
    const { wire, post } = await start(t);
    wire.socket.end(post({ "Content-Length": BODY.length }, BODY));
    assert.equal((await wire.reply()).status, 201);
  });

  test("an end that arrives together with the last request closes the connection", async (t) => {
    const { server, wire } = await start(t);
    server.child.kill("SIGSTOP");
    await new Promise((resolve) => wire.socket.end(VISIT, resolve));
    server.child.kill("SIGCONT");
    assert.equal((await wire.reply()).status, 302);
    await wire.closed();
  });

  test("a chunked body may have extensions and trailers", async (t) => {
    const { wire, post } = await start(t);
    const body = `5;note="a"\r\n${BODY.slice(0, 5)}\r\n${chunk(BODY.slice(5))}0\r\nChecksum: 1\r\n\r\n`;
    const reply = await wire.exchange(post({ "Transfer-Encoding": "chunked" }, body) + VISIT);
    assert.equal(reply.body.long_url, "https://example.com/made");
    assert.equal((await wire.reply()).status, 302);
  });

  test("100 Continue comes only once the key and the length are checked", async (t) => {
    const { wire, post, server } = await start(t);
    const expecting = { Expect: "100-continue", "Content-Length": BODY.length };
    assert.equal((await wire.exchange(post(expecting))).status, 100);
    assert.equal((await wire.exchange(BODY)).status, 201);
    for (const [headers, status] of [
      [{ Authorization: "Bearer wrong" }, 401],
      [{ "Content-Length": 9_000_000 }, 413],
      [{ Expect: "miracles" }, 417],
    ]) {
      assertProblem(await (await server.connect()).exchange(post({ ...expecting, ...headers })), status);
    }
  });

  test("a body is not waited for without a key, nor ever taken for a request", async (t) => {
    const { wire, post, server } = await start(t);
    assertProblem(await wire.exchange(post({ Authorization: null, "Content-Length": 8_000_000 })), 401);
    wire.send(VISIT);
    assert.equal(await wire.closed(), "");

    const inner = requestText("GET /missing HTTP/1.1");
    const other = await server.connect();
    other.send(requestText("GET /menu HTTP/1.1", { "Content-Length": inner.length }, inner));
    other.send(requestText("GET /menu HTTP/1.1", { Connection: "close" }));
    assert.doesNotMatch(await other.closed(), /HTTP\/1.1 404/);
  });

  test("malformed and oversized requests get a 4xx that names the cause, and store nothing", async (t) => {
    const { post, server, api } = await start(t);
    const chunked = { "Transfer-Encoding": "chunked" };
    const withHeader = (line) => `GET /menu HTTP/1.1\r\nHost: a\r\n${line}\r\n\r\n`;
    for (const [request, status, detail] of [
      ["\x16\x03\x01\x02\x00\x01\x00\x01\xfc\x03\x03\r\n\r\n", 400, /method/],
      ["GET /menu\r\n\r\n", 400, /target|HTTP\/1/],
      [requestText("GET /menu HTTP/2.0"), 400, /HTTP\/1/],
      [requestText("GET /me nu HTTP/1.1"), 400, /target|HTTP\/1/],
      [requestText("GET /me\x01nu HTTP/1.1"), 400, /control/],
      [requestText("GET menu HTTP/1.1"), 400, /target/],
      ["GET /menu HTTP/1.1\nHost: a\n\n", 400, /CRLF/],
      ["GET /menu HTTP/1.1\r\n\r\n", 400, /Host/],
      [withHeader("Host: b"), 400, /Host/],
      [withHeader("No colon"), 400, /header/],
      [withHeader("Name : value"), 400, /header/],
      [withHeader("Name: a\0b"), 400, /control/],
      [withHeader("Name: a\r\n b"), 400, /folded/],
      [withHeader(`Name: ${"a".repeat(33_000)}`), 431, /32 KB/],
      [withHeader(Array(6000).fill("A: b").join("\r\n")), 431, /32 KB/],
      [requestText(`GET /${"a".repeat(33_000)} HTTP/1.1`), 431, /32 KB/],
      [post({ "Content-Length": "-1" }, BODY), 400, /Content-Length/],
      [post({ "Content-Length": "0x27" }, BODY), 400, /Content-Length/],
      [post({ "Content-Length": "9".repeat(30) }, BODY), 400, /Content-Length/],
      [post({ "Content-Length": BODY.length, "content-length": 1 }, BODY), 400, /Content-Length/],
      [post({ "Content-Length": 5, ...chunked }, `${chunk(BODY)}0\r\n\r\n`), 400, /Content-Length/],
      [post({ ...chunked, "Content-Length": 5 }, `${chunk(BODY)}0\r\n\r\n`), 400, /Content-Length/],
      [post({ "Transfer-Encoding": "gzip" }, BODY), 400, /Transfer-Encoding/],
      [post(chunked, `zz\r\n${BODY}\r\n0\r\n\r\n`), 400, /chunk/],
      [post(chunked, `5\r\n${BODY}\r\n0\r\n\r\n`), 400, /chunk/],
      [post({ "Content-Length": 8 * 2 ** 20 + 1 }), 413, /8 MB/],
      [post(chunked, chunk(" ".repeat(2 ** 20)).repeat(9)), 413, /8 MB/],
    ]) {
      const wire = await server.connect();
      const reply = await wire.exchange(request);
      assert.equal(reply.status, status, JSON.stringify(request.slice(0, 200)));
      assertProblem(reply, status, { detail });
      wire.send(VISIT);
      assert.equal(await wire.closed(), "", "the connection went on");
    }
    assert.deepEqual(await api.codes(), ["menu"]);
  });

  test("a body that ends early stores nothing", async (t) => {
    const { wire, post, api } = await start(t);
    wire.socket.end(post({ "Content-Length": BODY.length + 1 }, BODY));
    assertProblem(await wire.reply(), 400, { detail: /ended/ });
    assert.deepEqual(await api.codes(), ["menu"]);
  });

  test("clients that vanish in mid-request harm nobody", async (t) => {
    const { server, post } = await start(t);
    await inParallel(100, async (i) => {
      const wire = await server.connect();
      await wire.send(i % 2 ? post({ "Content-Length": BODY.length }, BODY) : requestText(`GET /cold${i} HTTP/1.1`));
      wire.socket.resetAndDestroy();
    });
    assert.equal(await server.follow("/menu"), "https://example.com/");
  });

  const hasIpv6 = Object.values(networkInterfaces()).some((list) => list.some(({ address }) => address === "::1"));
  test("it listens on IPv6", { skip: !hasIpv6 && "this machine has no ::1" }, async (t) => {
    const { server, api } = await start(t, { listen: "[::1]:0" });
    assert.equal(server.host, "::1");
    assert.equal((await api.link("menu")).short_url, `http://[::1]:${server.port}/menu`);
    assert.equal(await server.follow("/menu"), "https://example.com/");
  });
});
