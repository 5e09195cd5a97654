import assert from "node:assert/strict";
import { test } from "node:test";
import { assertProblem, eventually, linkPath, requestText, startCurto } from "./support/curto.mjs";

const to = (name) => `https://example.com/to/${encodeURIComponent(name)}`;
const createAliases = (api, aliases) =>
  Promise.all(aliases.map((alias) => api.create({ custom_alias: alias, long_url: to(alias) })));

test("a destination is stored as browsers serialise it, and sent byte for byte", async (t) => {
  const { api, server } = await startCurto(t);
  const longest = `https://example.com/${"a".repeat(16364)}`;
  for (const [given, stored = given] of [
    ["https://example.com/a%20b/c d", "https://example.com/a%20b/c%20d"],
    ["https://example.com/c%2B%2B/a+b"],
    ["https://bücher.example.com/größe#tür", "https://xn--bcher-kva.example.com/gr%C3%B6%C3%9Fe#t%C3%BCr"],
    ["https://example.com/?a=%zz&&b=[1]|{2}#"],
    ["www.example.com:8443/a", "https://www.example.com:8443/a"],
    [longest],
  ]) {
    const link = await api.create({ long_url: given });
    assert.equal(link.long_url, stored);
    assert.equal((await api.link(link.code)).long_url, stored);
    assert.equal(await server.follow(`/${link.code}`), stored);
  }
  assertProblem(await api.post("/v1/links", { long_url: `${longest}a` }), 422, { field: "long_url", detail: /16,384/ });
});

test("a visitor's query is forwarded raw, after the destination's own", async (t) => {
  const { api, server } = await startCurto(t);
  for (const [destination, query, location] of [
    ["/p", "?my%20key=1&a.b=2", "/p?my%20key=1&a.b=2"],
    ["/p", "?c[]=2&c[]=1", "/p?c[]=2&c[]=1"],
    ["/p?flag#top", "", "/p?flag#top"],
    ["/p?flag#top", "?x&y=", "/p?flag&x&y=#top"],
    ["/p", "", "/p"],
    ["/p", "?", "/p"],
    ["/p?utm_source=own", "?utm_source=mail&n=1", "/p?utm_source=own&n=1"],
    ["/p?utm_source=own", "?utm%5Fsource=mail", "/p?utm_source=own"],
    ["/p?X-Amz-Signature=ab", "?n=1", "/p?X-Amz-Signature=ab"],
    ["/p?sv=1&sig=ab", "?n=1", "/p?sv=1&sig=ab"],
    ["/p", `?long=${"a".repeat(30_000)}`, `/p?long=${"a".repeat(30_000)}`],
  ]) {
    const { code } = await api.create({ long_url: `https://example.com${destination}` });
    assert.equal(await server.follow(`/${code}${query}`), `https://example.com${location}`);
    assert.equal(await server.follow(`/${code}`), `https://example.com${destination}`, "the query stuck to the link");
  }
});

test("forward_query turns forwarding off, and on again", async (t) => {
  const { api, server } = await startCurto(t);
  const { code } = await api.create({ forward_query: false });
  assert.equal(await server.follow(`/${code}?a=1`), "https://example.com/");
  await api.edit(code, { forward_query: true });
  assert.equal(await server.follow(`/${code}?a=1`), "https://example.com/?a=1");
});

test("no header can be injected through a destination or a query", async (t) => {
  const { api, server } = await startCurto(t);
  await api.create({
    custom_alias: "a",
    long_url: "https://example.com/\r\nSet-Cookie: a=1\u0000\u0085\u2028?\r\nB: 2",
  });
  await api.create({ custom_alias: "b" });
  for (const [target, location] of [
    ["/a", "https://example.com/Set-Cookie:%20a=1%00%C2%85%E2%80%A8?B:%202"],
    ["/b?%0d%0aSet-Cookie:%20a=1", "https://example.com/?%0d%0aSet-Cookie:%20a=1"],
    ["/b?\xe5\x98\x8d\xe5\x98\x8aSet-Cookie:a#b", "https://example.com/?%E5%98%8D%E5%98%8ASet-Cookie:a%23b"],
  ]) {
    const { headers } = await (await server.connect()).exchange(requestText(`GET ${target} HTTP/1.1`));
    assert.equal(headers.location, location);
    assert.equal(headers["set-cookie"], undefined);
  }
  for (const separator of ["\r", "\n", "\0"]) {
    const reply = await (await server.connect()).exchange(requestText(`GET /b?${separator}Set-Cookie:a HTTP/1.1`));
    assertProblem(reply, 400);
  }
});

test("a code matches without a trailing slash or punctuation, and an alias in any case", async (t) => {
  const { api, server } = await startCurto(t);
  await createAliases(api, ["menu", "go", "go!", "Shop", "Tea", "tea", "🍕", "🍔", "docs/v1.0", "café", "007", "50%?"]);
  for (const [target, alias] of [
    ["/menu/", "menu"],
    ["/menu.", "menu"],
    ["/menu)", "menu"],
    ["/menu%22),", "menu"],
    ["/go!", "go!"],
    ["/go.", "go"],
    ["/SHOP", "Shop"],
    ["/shop/", "Shop"],
    ["/Tea", "Tea"],
    ["/tea.", "tea"],
    ["/%F0%9F%8D%95", "🍕"],
    ["/%f0%9f%8d%94", "🍔"],
    ["/docs/v1.0", "docs/v1.0"],
    ["/cafe%CC%81", "café"],
    ["/CAF%C3%89!", "café"],
    ["/007", "007"],
    ["/50%25%3F", "50%?"],
  ]) {
    assert.equal(await server.follow(target), to(alias), target);
  }
  for (const target of ["/TEA", "/menu//", "/menus", "/docs", "/7", "/cafe"]) {
    assert.equal(await server.follow(target), 404, target);
  }
});

test("a generated code matches in its own case only", async (t) => {
  const { api, server } = await startCurto(t);
  const links = await api.bulk(Array(5).fill({ long_url: to("generated") }));
  const { code } = links.find((link) => /[a-z]/.test(link.code));
  assert.equal(await server.follow(`/${code}).`), to("generated"));
  assert.equal(await server.follow(`/${code.replace(/[a-z]/, (letter) => letter.toUpperCase())}`), 404);
});

test("an exact match in any state ends the search", async (t) => {
  const { api, server } = await startCurto(t);
  await createAliases(api, ["go", "go!", "GO"]);
  await api.edit("go!", { status: "disabled" });
  await api.remove("GO");
  assert.equal(await server.follow("/go!"), 404);
  assert.equal(await server.follow("/GO"), 404);
  assert.equal(await server.follow("/go"), to("go"));
});

test("a short URL leads to its link, whatever the alias holds", async (t) => {
  const { api, server } = await startCurto(t);
  for (const link of await createAliases(api, [
    "a b",
    "a?b#c",
    "a%20c",
    "a\\b",
    "c++/faq",
    "日本語",
    "🍕".repeat(255),
  ])) {
    assert.equal(await server.follow(new URL(link.short_url).pathname), to(link.code));
    assert.equal((await api.link(link.code)).long_url, to(link.code));
  }
});

test("a redirect has the link's type and an explicit Cache-Control", async (t) => {
  const { api, server } = await startCurto(t);
  for (const type of [undefined, 301, 302, 307, 308]) {
    const { code } = await api.create({ redirect_type: type });
    for (const method of ["GET", "HEAD"]) {
      const { status, headers } = await server.visit(`/${code}`, {}, method);
      assert.deepEqual([status, headers.location], [type ?? 302, "https://example.com/"]);
      if (status === 301 || status === 308) {
        assert.ok(Number(headers["cache-control"].match(/max-age=(\d+)/)[1]) <= 3600, headers["cache-control"]);
      } else {
        assert.equal(headers["cache-control"], "no-store");
      }
    }
  }
});

test("a permanent redirect is not cached past its expiry", async (t) => {
  const { api, server } = await startCurto(t);
  const { code } = await api.create({ redirect_type: 301, expires_at: new Date(Date.now() + 30_000) });
  const { status, headers } = await server.visit(`/${code}`);
  assert.equal(status, 301);
  assert.ok(Number(headers["cache-control"].match(/max-age=(\d+)/)?.[1] ?? 0) <= 30, headers["cache-control"]);
});

test("an edit holds from the next request", async (t) => {
  const { api, server } = await startCurto(t);
  await api.create({ custom_alias: "news", long_url: to(0) });
  for (let round = 1; round <= 20; round++) {
    assert.equal(await server.follow("/NEWS."), to(round - 1));
    await api.edit("news", { long_url: to(round) });
    assert.equal(await server.follow("/news"), to(round));
  }
});

test("a new link resolves at once, though its code was just not found", async (t) => {
  const { api, server } = await startCurto(t);
  for (const target of ["/soon", "/SOON/"]) assert.equal(await server.follow(target), 404);
  await createAliases(api, ["soon"]);
  for (const target of ["/soon", "/SOON/"]) assert.equal(await server.follow(target), to("soon"));
});

test("what is not found gets a page that echoes no markup and is not cached", async (t) => {
  const { server } = await startCurto(t);
  for (const target of ["/missing", "/%3Cscript%3Ealert(1)%3C/script%3E", `/${"a".repeat(2000)}`]) {
    const { status, headers, text } = await server.visit(target);
    assert.equal(status, 404);
    assert.match(headers["content-type"], /^text\/html; charset=utf-8/i);
    assert.equal(headers["cache-control"], "no-store");
    assert.match(text, /<title>.+<\/title>/);
    assert.doesNotMatch(text, /<script>alert/);
  }
  for (const target of ["/%FF", "/a%00", "/a%0D%0A", "/%"]) {
    assert.ok([400, 404].includes(await server.follow(target)), target);
  }
});

test("a destination on the service's own domain is refused", async (t) => {
  const { api } = await startCurto(t, { url: "https://s.example.org" });
  const { code } = await api.create();
  for (const long_url of [
    "https://s.example.org/two",
    "http://S.Example.org./two",
    "s.example.org",
    "https://ｓ.example.org",
  ]) {
    assertProblem(await api.post("/v1/links", { long_url, custom_alias: "one" }), 422, { field: "long_url" });
    assertProblem(await api.patch(linkPath(code), { long_url }), 422, { field: "long_url" });
  }
  await api.create({ long_url: "https://example.org/s.example.org" });
  assert.equal((await api.list()).length, 2);
});

test("short URLs come from the url setting, never from a request", async (t) => {
  const { api, server, install, key } = await startCurto(t);
  const forged = { host: "other.example.com", "x-forwarded-host": "other.example.com", "x-forwarded-proto": "https" };
  const { body } = await api.post("/v1/links", { long_url: to("menu"), custom_alias: "menu" }, forged);
  assert.equal(body.short_url, `${server.origin}/menu`);
  assert.equal(await server.follow("/menu", forged), to("menu"));

  await server.stop();
  const moved = await install.serve({ url: "https://s.example.org/s/" });
  assert.equal((await moved.api(key).link("menu")).short_url, "https://s.example.org/s/menu");
  assert.equal(await moved.follow("/s/menu", { host: "s.example.org" }), to("menu"));
});

test("people and bots are counted apart, and HEAD and prefetches are no clicks", async (t) => {
  const { api, server } = await startCurto(t);
  await createAliases(api, ["probed", "visited"]);
  for (const [headers, method] of [[{}, "HEAD"], [{ "sec-purpose": "prefetch" }], [{ purpose: "prefetch" }]]) {
    assert.equal((await server.visit("/probed", headers, method)).status, 302);
  }
  for (const headers of [{ "user-agent": "Twitterbot/1.0" }, {}, {}]) {
    assert.equal(await server.follow("/visited", headers), to("visited"));
  }
  await eventually(async () => {
    const { clicks, bots } = await api.stats("visited");
    assert.deepEqual({ clicks, bots }, { clicks: 2, bots: 1 });
    assert.equal((await api.link("visited")).clicks, 2);
    assert.equal((await api.stats()).clicks, 2);
  });
  assert.equal((await api.stats("probed")).clicks, 0);
});
