import assert from "node:assert/strict";
import { test } from "node:test";
import { ShlinkApiClient } from "@shlinkio/shlink-js-sdk";
import { ErrorType } from "@shlinkio/shlink-js-sdk/api-contract";
import { FetchHttpClient } from "@shlinkio/shlink-js-sdk/fetch";
import { NodeHttpClient } from "@shlinkio/shlink-js-sdk/node";
import { eventually, sqliteOnly, startCurto } from "./support/curto.mjs";
import { numbered, upload } from "./support/imports.mjs";

const SITE = "https://s.example.org";
const GO = "go.example.org";
const longUrl = "https://example.com/";
const summary = (nonBots, bots) => ({ total: nonBots + bots, nonBots, bots });

async function start(t, HttpClient, settings) {
  const started = await startCurto(t, { url: SITE, "clicks.country_header": "x-country", ...settings });
  const clientOf = (apiKey) => new ShlinkApiClient(new HttpClient(), { baseUrl: started.server.origin, apiKey });
  await started.api.expect(201, "POST", "/v1/domains", { name: GO });
  return { ...started, clientOf, sdk: clientOf(started.key) };
}

/** The SDK throws the problem itself. */
const refused = (call, expected) =>
  call.then(
    (reply) => assert.fail(`Got ${JSON.stringify(reply)}`),
    (problem) => {
      for (const [name, value] of Object.entries(expected)) assert.deepEqual(problem[name], value, problem.detail);
      assert.ok(problem.title && problem.detail);
    },
  );

for (const HttpClient of [FetchHttpClient, NodeHttpClient]) {
  test(`the SDK with its ${HttpClient === FetchHttpClient ? "fetch" : "Node"} client`, async (t) => {
    const { install, server, api, sdk, clientOf } = await start(t, HttpClient);
    const event = { shortCode: "event/2040" };

    await t.test("creates, reads, edits and deletes", async () => {
      const meta = { validSince: "2020-01-01T00:00:00+00:00", validUntil: "2040-01-01T00:00:00+00:00", maxVisits: 50 };
      const fields = { longUrl, title: "Évent", tags: ["a"], crawlable: true, shortCodeLength: 5, ...meta };
      const made = await sdk.createShortUrl({ customSlug: event.shortCode, ...fields });
      assert.deepEqual(made, {
        ...{ ...event, shortUrl: `${SITE}/event/2040`, domain: null, longUrl, title: "Évent", tags: ["a"], meta },
        ...{ crawlable: false, forwardQuery: true, hasRedirectRules: false, visitsSummary: summary(0, 0) },
        dateCreated: `${(await api.link(event.shortCode)).created_at.slice(0, 19)}+00:00`,
      });
      assert.deepEqual(await sdk.getShortUrl(event), made);
      const cleared = { validSince: null, validUntil: null, maxVisits: null };
      const edited = await sdk.updateShortUrl(event, { title: null, forwardQuery: false, ...cleared });
      assert.deepEqual(edited, { ...made, title: null, forwardQuery: false, meta: cleared });

      const there = { ...event, domain: GO };
      await sdk.createShortUrl({ longUrl: `${longUrl}there`, customSlug: event.shortCode, domain: GO });
      assert.equal(await server.follow("/event/2040", { host: GO }), `${longUrl}there`);
      assert.equal((await sdk.getShortUrl(there)).domain, GO);
      await sdk.deleteShortUrl(there);
      await refused(sdk.getShortUrl(there), { status: 404, type: ErrorType.INVALID_SHORTCODE });
      assert.deepEqual(await sdk.getShortUrl(event), edited);

      const first = await sdk.createShortUrl({ longUrl: `${longUrl}once` });
      assert.deepEqual(await sdk.createShortUrl({ longUrl: `${longUrl}once`, findIfExists: true }), first);
      await sdk.deleteShortUrl(first);
    });

    await t.test("is refused in Shlink's words", async () => {
      const invalid = (name) => ({ status: 400, type: ErrorType.INVALID_ARGUMENT, invalidElements: [name] });
      await refused(sdk.createShortUrl({ longUrl: "ftp://example.com/" }), invalid("longUrl"));
      await refused(sdk.createShortUrl({ longUrl, customSlug: "rest/v3" }), invalid("customSlug"));
      await refused(sdk.createShortUrl({ longUrl, validUntil: "soon" }), invalid("validUntil"));
      await refused(sdk.createShortUrl({ longUrl, pathPrefix: "a" }), invalid("pathPrefix"));
      await refused(sdk.createShortUrl({ longUrl, customSlug: event.shortCode }), {
        status: 400,
        type: ErrorType.INVALID_SLUG,
      });
      await refused(clientOf("wrong").listTags(), { status: 401, type: ErrorType.INVALID_API_KEY });
      await refused(clientOf("").listTags(), { status: 401, type: ErrorType.INVALID_AUTHORIZATION });
      await refused(sdk.mercureInfo(), { status: 501, type: ErrorType.MERCURE_NOT_CONFIGURED });
      await refused(sdk.deleteShortUrlVisits(event), { status: 501 });
      assert.equal((await clientOf("").health()).status, "pass");
    });

    await t.test("counts and lists visits", async () => {
      for (const [customSlug, tags, domain] of [
        ["b", ["a", "b"]],
        ["c", ["b"], GO],
      ]) {
        await sdk.createShortUrl({
          longUrl: `${longUrl}${customSlug}`,
          title: `Title ${customSlug}`,
          customSlug,
          tags,
          domain,
        });
      }
      await server.visit("/b", { referer: "https://news.example.com/a", "x-country": "PT" });
      await server.visit("/b", { "user-agent": "Twitterbot/1.0" });
      for (let i = 0; i < 3; i++) await server.visit("/c", { host: GO });
      // The link that was deleted above keeps its click in the total, and is in no list.
      const overview = { nonOrphanVisits: summary(5, 1), orphanVisits: summary(0, 0) };
      await eventually(async () => assert.deepEqual(await sdk.getVisitsOverview(), overview));
      assert.deepEqual((await sdk.getShortUrl({ shortCode: "b" })).visitsSummary, summary(1, 1));

      const [visit, ...rest] = (await sdk.getShortUrlVisits({ shortCode: "b" }, { excludeBots: true })).data;
      assert.deepEqual(
        [visit.referer, visit.potentialBot, visit.visitedUrl, rest],
        ["https://news.example.com/", false, `${SITE}/b`, []],
      );
      assert.deepEqual([visit.visitLocation.countryCode, visit.visitLocation.countryName], ["PT", "Portugal"]);
      const count = async (list) => (await list).pagination.totalItems;
      const lists = [
        sdk.getTagVisits("a"),
        sdk.getTagVisits("b"),
        sdk.getDomainVisits(GO),
        sdk.getDomainVisits("DEFAULT"),
        sdk.getOrphanVisits(),
      ];
      assert.deepEqual(await Promise.all(lists.map(count)), [2, 5, 3, 2, 0]);
      assert.equal(
        await count(
          sdk.getShortUrlVisits({ shortCode: "b" }, { startDate: visit.date, endDate: visit.date, excludeBots: true }),
        ),
        1,
      );
      assert.equal(await count(sdk.getNonOrphanVisits({ endDate: "2020-01-01T00:00:00Z" })), 0);
      const page = await sdk.getNonOrphanVisits({ page: 2, itemsPerPage: 2 });
      assert.deepEqual(page.data, (await sdk.getNonOrphanVisits()).data.slice(2, 4));
      assert.deepEqual(page.pagination, {
        currentPage: 2,
        pagesCount: 3,
        itemsPerPage: 2,
        itemsInCurrentPage: 2,
        totalItems: 5,
      });
      await refused(sdk.getTagVisits("none"), { type: ErrorType.TAG_NOT_FOUND });
      await refused(sdk.getDomainVisits("none.example.org"), { type: ErrorType.DOMAIN_NOT_FOUND });
      assert.deepEqual(await sdk.deleteOrphanVisits(), { deletedVisits: 0 });
    });

    await t.test("filters and sorts links", async () => {
      const E = event.shortCode;
      for (const [params, expected] of [
        [{}, ["c", "b", E]],
        [{ page: "2", itemsPerPage: 2 }, [E]],
        [{ page: "3", itemsPerPage: 2 }, []],
        [{ searchTerm: "title" }, ["c", "b"]],
        [{ domain: "DEFAULT" }, ["b", E]],
        [{ domain: "none.example.org" }, []],
        [{ tags: ["a", "b"] }, ["c", "b", E]],
        [{ tags: ["a", "b"], tagsMode: "all" }, ["b"]],
        [{ excludeTags: ["b"], excludePastValidUntil: true, excludeMaxVisitsReached: true }, [E]],
        [{ startDate: "2040-01-01T00:00:00Z" }, []],
        [{ orderBy: { field: "dateCreated", dir: "ASC" } }, [E, "b", "c"]],
        [{ orderBy: { field: "visits", dir: "DESC" } }, ["c", "b", E]],
        [{ orderBy: { field: "visits", dir: "ASC" } }, [E, "b", "c"]],
        [{ orderBy: { field: "shortCode", dir: "ASC" }, itemsPerPage: -1 }, ["b", "c", E]],
        [{ orderBy: { field: "title", dir: "DESC" }, page: "2", itemsPerPage: 1 }, ["b"]],
      ]) {
        const { data } = await sdk.listShortUrls(params);
        assert.deepEqual(
          data.map((link) => link.shortCode),
          expected,
          JSON.stringify(params),
        );
      }
    });

    await t.test("sets redirect rules", async () => {
      const condition = (type, matchKey, matchValue) => ({ type, matchKey, matchValue });
      const redirectRules = [
        {
          longUrl: `${longUrl}pt`,
          conditions: [condition("language", null, "pt"), condition("query-param", "a", "1")],
        },
        { longUrl: `${longUrl}any`, conditions: [condition("any-value-query-param", "b", null)] },
      ];
      const expected = {
        defaultLongUrl: longUrl,
        redirectRules: redirectRules.map((rule, i) => ({ ...rule, priority: i + 1 })),
      };
      assert.deepEqual(await sdk.setShortUrlRedirectRules(event, { redirectRules }), expected);
      assert.equal(await server.follow("/event/2040?a=1", { "accept-language": "pt-BR" }), `${longUrl}pt`);
      assert.equal(await server.follow("/event/2040?a=1"), longUrl);
      for (const conditions of [
        [condition("ip-address", null, "192.0.2.1")],
        [condition("query-param", "a", "1"), condition("query-param", "b", "2")],
        [condition("device", null, "chromeos")],
      ]) {
        await refused(sdk.setShortUrlRedirectRules(event, { redirectRules: [{ longUrl, conditions }] }), {
          invalidElements: ["redirectRules"],
        });
      }
      assert.deepEqual(await sdk.getShortUrlRedirectRules(event), expected);
      await api.edit(event.shortCode, { rules: [{ countries: ["PT", "BR"], destinations: [{ long_url: longUrl }] }] });
      await refused(sdk.getShortUrlRedirectRules(event), { status: 409 });
      assert.deepEqual((await sdk.setShortUrlRedirectRules(event, { redirectRules: [] })).redirectRules, []);
    });

    await t.test("gives another workspace nothing, and a viewer no way to write", async () => {
      const outsider = clientOf(await install.key({ workspace: "other", role: "owner" }));
      const viewer = clientOf(await install.key({ workspace: "default", role: "viewer" }));
      const writes = (client) => [
        () => client.updateShortUrl(event, { title: "No" }),
        () => client.deleteShortUrl(event),
        () => client.setShortUrlRedirectRules(event, { redirectRules: [] }),
        () => client.editTag({ oldName: "a", newName: "no" }),
      ];
      const landing = (client) => () => client.editDomainRedirects({ domain: GO, baseUrlRedirect: longUrl });
      for (const call of [
        ...writes(viewer),
        landing(viewer),
        () => viewer.createShortUrl({ longUrl }),
        () => viewer.deleteTags(["a"]),
      ]) {
        await refused(call(), { status: 403 });
      }
      for (const call of [
        ...writes(outsider),
        () => outsider.getShortUrl(event),
        () => outsider.getShortUrlVisits(event),
      ]) {
        await refused(call(), { status: 404 });
      }
      await assert.rejects(landing(outsider));
      for (const list of [outsider.listShortUrls(), outsider.listTags(), outsider.getNonOrphanVisits()])
        assert.deepEqual((await list).data, []);
      assert.equal((await viewer.listShortUrls()).data.length, 3);
    });

    await t.test("manages tags and domains", async () => {
      assert.deepEqual((await sdk.tagsStats()).data[1], { tag: "b", shortUrlsCount: 2, visitsSummary: summary(4, 1) });
      await refused(sdk.editTag({ oldName: "a", newName: "b" }), { status: 409, type: ErrorType.TAG_CONFLICT });
      await refused(sdk.editTag({ oldName: "none", newName: "c" }), { status: 404, type: ErrorType.TAG_NOT_FOUND });
      await sdk.editTag({ oldName: "a", newName: "é z" });
      assert.deepEqual((await sdk.listTags()).data, ["b", "é z"]);
      await sdk.deleteTags(["é z", "none"]);
      assert.deepEqual((await sdk.listTags()).data, ["b"]);

      const lost = `${longUrl}lost`;
      const redirects = { baseUrlRedirect: longUrl, regular404Redirect: lost, invalidShortUrlRedirect: lost };
      assert.deepEqual(
        await sdk.editDomainRedirects({ domain: GO, ...redirects, regular404Redirect: null }),
        redirects,
      );
      await refused(sdk.editDomainRedirects({ domain: GO, ...redirects, regular404Redirect: longUrl }), {
        status: 400,
      });
      const { data } = await sdk.listDomains();
      assert.deepEqual(
        [data[0].domain, data[0].isDefault, data[1]],
        ["s.example.org", true, { domain: GO, isDefault: false, redirects }],
      );
      assert.equal(await server.follow("/missing", { host: GO }), lost);
    });
  });
}

test("pages reach past one read of the store, and one that is too large is refused", async (t) => {
  const { api, sdk } = await start(t, FetchHttpClient);
  const batch = (from) =>
    Array.from({ length: 1000 }, (_, i) => ({ long_url: `${longUrl}${10_000 + from + i}`, tags: ["t"] }));
  for (const from of [0, 1000]) await api.bulk(batch(from));
  for (const params of [{}, { tags: ["t"] }, { orderBy: { field: "longUrl", dir: "DESC" } }]) {
    const { data, pagination } = await sdk.listShortUrls({ page: "334", itemsPerPage: 3, ...params });
    assert.deepEqual(
      data.map((link) => link.longUrl.slice(-5)),
      ["11000", "10999", "10998"],
    );
    assert.deepEqual([pagination.totalItems, pagination.pagesCount], [2000, 667]);
  }
  for (const from of [2000, 3000, 4000, 5000]) await api.bulk(batch(from));
  await assert.rejects(sdk.listShortUrls({ itemsPerPage: -1 }), { detail: /limit of 5,000/ });
});

test("in a large workspace every page is right, and a search is counted only a little past its page", async (t) => {
  const { api, sdk } = await start(t, FetchHttpClient);
  const all = Array.from({ length: 10_500 }, (_, i) => i);
  // Two in each second.
  const dateOf = (i) => new Date(1_600_000_000_000 + (i >> 1) * 1000).toISOString();
  const row = (i) => `c${i},${longUrl}${i % 2 ? "odd" : "even"},${dateOf(i)},t${i % 3}|u${i % 5},${i % 4}`;
  await upload(api, `code,url,created,tags,clicks\n${numbered(all.length, row)}`);
  const newest = [...all].reverse();
  const oldestFirst = { orderBy: { field: "dateCreated", dir: "ASC" } };
  const period = { startDate: dateOf(4000), endDate: dateOf(4050) };
  const inPeriod = (i) => i >= 4000 && i <= 4051;
  for (const [params, pages, matches, isExact] of [
    [{}, [1, 2, 700, 1500, 1501], newest, true],
    [oldestFirst, [2, 1000, 1500], all, true],
    [{ tags: ["t1"] }, [1, 200], newest.filter((i) => i % 3 === 1), true],
    [period, [1, 8], newest.filter(inPeriod), true],
    [{ ...period, ...oldestFirst }, [1, 8], all.filter(inPeriod), true],
    [{ searchTerm: "odd" }, [1, 200], newest.filter((i) => i % 2), false],
    [{ searchTerm: "odd" }, [750], newest.filter((i) => i % 2), true],
    [{ tags: ["t1", "u2"] }, [1, 30], newest.filter((i) => i % 3 === 1 || i % 5 === 2), false],
    [{ tags: ["t1", "u2"], tagsMode: "all" }, [3], newest.filter((i) => i % 15 === 7), false],
    [{ orderBy: { field: "visits", dir: "ASC" } }, [1, 376], [...newest].sort((a, b) => (a % 4) - (b % 4)), true],
  ]) {
    for (const page of pages) {
      const { data, pagination } = await sdk.listShortUrls({ page: `${page}`, itemsPerPage: 7, ...params });
      const about = `page ${page} of ${JSON.stringify(params)}`;
      const codes = data.map((link) => Number(link.shortCode.slice(1)));
      assert.deepEqual(codes, matches.slice((page - 1) * 7, page * 7), about);
      assert.equal(pagination.totalItemsIsLowerBound, isExact ? undefined : true, about);
      if (isExact) assert.equal(pagination.totalItems, matches.length, about);
      else assert.ok(pagination.pagesCount > page && pagination.totalItems < matches.length, about);
    }
  }
});

test("older versions, the one-step call, CORS and limits", sqliteOnly, async (t) => {
  const { server, key } = await start(t, FetchHttpClient, { "limits.create_per_minute": 2 });
  const shorten = (format) =>
    server.request("GET", `/rest/v2/short-urls/shorten?${new URLSearchParams({ apiKey: key, longUrl, format })}`);
  assert.match((await shorten("txt")).text, /^https:\/\/s\.example\.org\/\w{7}$/);
  assert.equal((await shorten("json")).body.longUrl, longUrl);
  const limited = await shorten("json");
  assert.deepEqual(
    [limited.status, limited.body.status, limited.headers["access-control-allow-origin"]],
    [429, 429, "*"],
  );
  assert.equal((await server.request("GET", `/rest/v3/short-urls?apiKey=${key}`)).status, 401);
  assert.equal((await server.request("GET", "/rest/health")).body.status, "pass");

  const headers = { "x-api-key": key };
  for (const path of ["short-urls/%ff", "tags/%00/visits", "nothing"]) {
    assert.match((await server.request("GET", `/rest/v3/${path}`, { headers })).body.type, /not-found$/);
  }
  for (const body of ["", "[]", "{"])
    assert.equal((await server.request("POST", "/rest/v3/short-urls", { headers, body })).status, 400);
  const preflight = await server.request("OPTIONS", "/rest/v3/short-urls", {
    headers: { origin: "https://app.example.com" },
  });
  assert.equal(preflight.status, 204);
  assert.match(preflight.headers["access-control-allow-headers"], /X-Api-Key/);
  assert.equal(preflight.headers["access-control-allow-credentials"], undefined);
});
