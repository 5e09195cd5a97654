import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { assertProblem, eventually, Install, linkPath, startCurto } from "./support/curto.mjs";
import { linksIn, parseLines } from "./support/exports.mjs";
import { startBareNginx } from "./support/servers/bare-nginx.mjs";

const GO = "go.example.org";
const FUTURE = "2090-01-01T00:00:00Z";
const RULES = [{ countries: ["PT"], destinations: [{ long_url: "https://example.pt/", weight: 1, variant: 1 }] }];

const download = async (api, query = "") => {
  const reply = await api.get(`/v1/export?${query}`);
  assert.equal(reply.status, 200, reply.text);
  return reply.text;
};
const judge = (api, code, verdict) => api.expect(200, "POST", `${linkPath(code)}/${verdict}`, { reason: "Phishing" });

test("JSON Lines has every code, rule, tombstone, takedown and click", async (t) => {
  const { install, server, api } = await startCurto(t);
  await api.expect(201, "POST", "/v1/domains", { name: GO });
  const settings = { title: "Menu", tags: ["b", "a"], expires_at: FUTURE, max_clicks: 9, redirect_type: 307 };
  const made = await api.create({ ...settings, rules: RULES });
  for (const referer of ["https://a.example/", "https://a.example/x", ""])
    await server.visit(`/${made.code}`, { referer });
  await api.edit(made.code, { custom_alias: "café/😀", domain: GO });
  for (const code of ["gone", "bad", "odd"]) await api.create({ custom_alias: code });
  await server.visit("/gone", { "user-agent": "curl/8.0" });
  await api.remove("gone");
  await judge(api, "bad", "takedown");
  await judge(api, "odd", "flag");
  await eventually(async () => assert.equal((await api.stats()).bots, 1));

  const text = await download(api);
  const lines = parseLines(text);
  assert.deepEqual([lines[0], lines.at(-1)], [{ type: "curto", version: 1 }, { type: "end" }]);
  const [{ updated_at, ...renamed }, gone, bad, odd] = linksIn(text);
  assert.deepEqual(renamed, {
    ...{ type: "link", domain: GO, code: "café/😀", is_alias: true, long_url: made.long_url, status: "active" },
    ...{ other_codes: [{ code: made.code, is_alias: false }], created_at: made.created_at, ...settings },
    ...{ forward_query: true, forward_path: false, rules: RULES, spent_clicks: 3 },
  });
  assert.ok(updated_at && gone.deleted_at);
  assert.deepEqual([bad.status, bad.takedown.reason, odd.warning.source], ["taken_down", "Phishing", "operator"]);
  assert.deepEqual(lines[2].referrers, { "(direct)": 1, "a.example": 2 });
  for (const period of ["all", "day", "quarter_hour", "minute"]) {
    const sum = (field) => lines.reduce((all, line) => all + ((line.period === period && line[field]) || 0), 0);
    assert.deepEqual([sum("clicks"), sum("bots")], [3, 1], period);
  }

  assert.equal(await install.output(["export", "--workspace", "default"]), text.trim());
  const plain = await download(api, "statistics=false");
  assert.deepEqual(
    parseLines(plain),
    lines.filter((line) => line.type !== "clicks"),
  );
  assert.equal(await install.output(["export", "--workspace", "default", "--no-statistics"]), plain.trim());
});

test("an export has one workspace's links, and password hashes only for its owners", async (t) => {
  const { install, server, api } = await startCurto(t);
  await api.create({ custom_alias: "ours" });
  const as = async (role) => server.api(await install.key({ workspace: "team", role }));
  await (await as("editor")).create({ custom_alias: "locked", password: "open sesame" });
  await judge(api, "locked", "flag");

  for (const role of ["viewer", "editor", "owner"]) {
    const links = linksIn(await download(await as(role)));
    assert.deepEqual(
      links.map((link) => [link.code, link.has_password, link.warning.detail]),
      [["locked", true, undefined]],
    );
    assert.equal(links[0].password_hash?.slice(0, 10), role === "owner" ? "$argon2id$" : undefined, role);
  }
  for (const format of ["csv", "nginx"]) {
    assert.doesNotMatch(await download(await as("owner"), `format=${format}`), /argon2|ours/);
  }
  const whole = linksIn(await install.output(["export"]));
  assert.deepEqual(
    whole.map((link) => [link.workspace, link.code]),
    [
      [undefined, "ours"],
      ["team", "locked"],
    ],
  );
  assert.ok(whole[1].password_hash);
});

test("the command counts the clicks that a stopped server left in its log", async (t) => {
  const install = await Install.create(t, { database: undefined });
  await install.output(["shorten", "https://example.com/", "--alias", "late"]);
  const server = await install.serve({ roles: "redirect" });
  await server.visit("/late");
  await server.stop();
  assert.equal(parseLines(await install.output(["export"])).find((line) => line.period === "all")?.clicks, 1);
});

test("a long export comes in pieces, with each link once and in order", async (t) => {
  const { api } = await startCurto(t);
  const items = Array.from({ length: 1000 }, (_, n) => ({ long_url: `https://example.com/${"x".repeat(300)}${n}` }));
  const codes = (await api.bulk(items)).map((link) => link.code);
  const reply = await api.get("/v1/export");
  assert.equal(reply.headers["transfer-encoding"], "chunked");
  assert.match(reply.headers["content-disposition"], /curto\.jsonl/);
  assert.deepEqual(
    linksIn(reply.text).map((link) => link.code),
    codes,
  );
});

test("bad options, and an output that is full, are errors", async (t) => {
  const { install, api } = await startCurto(t);
  assertProblem(await api.get("/v1/export?format=xml"), 422, { field: "format" });
  assertProblem(await api.get("/v1/export?statistics=maybe"), 422, { field: "statistics" });
  const refusals = [
    [await install.run(["export", "--format", "xml"]), /jsonl, csv or nginx/],
    [await install.run(["export", "--workspace", "nobody"]), /no workspace "nobody"/],
    [await install.run(["export"], { wrapper: ["sh", "-c", 'exec "$@" >/dev/full', "sh"] }), /No space left/],
  ];
  for (const [{ status, stdout, stderr }, cause] of refusals) {
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, cause);
  }
});

test("in CSV, text stays text", async (t) => {
  const { install, server, api } = await startCurto(t);
  const formulas = ['=HYPERLINK("https://evil.example","x")', "+1+1", "-2+3", "@SUM(A1)"];
  for (const text of formulas) await api.create({ title: text, tags: [text, "b"], custom_alias: text.slice(0, 2) });
  await api.create({ custom_alias: "plain", title: 'a, "b"; é', password: "open sesame" });
  await api.remove((await api.create()).code);
  await server.visit("/@S");
  await eventually(async () => assert.equal((await api.stats()).clicks, 1));

  const csv = await download(api, "format=csv");
  assert.equal((await install.run(["export", "--format", "csv", "--url", server.origin])).stdout, csv);
  const file = `${install.folder}/links.csv`;
  writeFileSync(file, csv);
  const rows = JSON.parse(execFileSync("sqlite3", ["-json", ":memory:", `.import --csv ${file} t`, "SELECT * FROM t"]));
  assert.deepEqual(
    rows.map((row) => row.title),
    [...formulas.map((text) => `'${text}`), 'a, "b"; é'],
  );
  for (const cell of rows.flatMap(Object.values)) assert.doesNotMatch(cell, /^[=+\-@\t\r]/);
  assert.deepEqual([rows[3].tags, rows[3].clicks, rows[4].has_password], ["'@SUM(A1)|b", "1", "true"]);
  assert.equal(rows[4].short_url, `${server.origin}/plain`);
});

/** Serves a map as its own first comment says to. */
async function serveMap(t, map) {
  const location = map.match(/(^# {3}.*\n)+/m)[0].replaceAll(/^#/gm, "");
  const nginx = await startBareNginx(t, { before: map, server: `large_client_header_buffers 4 32k; ${location}` });
  assert.equal(nginx.log, "");
  return nginx;
}

async function followAtCurto(server, target, headers) {
  const reply = await server.visit(target, headers);
  return [reply.status, reply.headers.location].join(" ").trim();
}

test("nginx serves the map as curto does, whatever codes and destinations hold", async (t) => {
  const { install, server, api } = await startCurto(t);
  await api.expect(201, "POST", "/v1/domains", { name: GO });
  const codes = [
    ...[
      "default",
      "include",
      "~x",
      "a b",
      'q"uote',
      "it's",
      "back\\slash\\n",
      "se;mi{x}",
      "$uri",
      "#hash",
      "a?b",
      "50%",
    ],
    ...[
      "%41",
      "a/b/c",
      "x.*",
      "ação",
      "😀".repeat(255),
      "Twin",
      "twin",
      '$Tw"in\\ (é',
      '$tw"in\\ (é',
      "K".repeat(255),
      "k".repeat(255),
    ],
  ];
  const destinations = [
    ...["$uri/$host$?${", "?a=\\n\\\\'&b=$1;{}", "#frag$\\", "?", "?q=1#f", "?sig=abc", "?x=\\"],
    ...["x".repeat(16_300), `?${"$".repeat(16_300)}`, `?${"\\".repeat(16_300)}#end`],
  ];
  const links = await api.bulk([
    ...codes.map((code, n) => ({ custom_alias: code, long_url: `https://example.com/${n}` })),
    ...destinations.map((tail) => ({ long_url: `https://example.com/${tail}` })),
    ...[301, 307, 308].map((type) => ({ redirect_type: type, long_url: `https://example.com/${type}` })),
    { long_url: "https://example.com/alone", forward_query: false },
    { long_url: "https://example.com/started", starts_at: "2020-01-01T00:00:00Z" },
    { long_url: "https://example.com/custom", custom_alias: "a b", domain: GO },
    { long_url: "https://example.com/renamed", custom_alias: "before" },
    ...Array.from({ length: 100 }, () => ({ long_url: `https://example.com/?${"y".repeat(16_000)}` })),
  ]);
  assert.deepEqual(
    links.filter((link) => !link.code),
    [],
  );
  links.push(await api.edit("before", { custom_alias: "after" }));

  const map = await download(api, "format=nginx");
  assert.equal((await install.run(["export", "--format", "nginx"])).stdout, map);
  const nginx = await serveMap(t, map);
  for (const link of links) {
    const { host, pathname } = new URL(link.short_url);
    for (const target of [pathname, `${pathname}?from=mail`]) {
      const expected = await followAtCurto(server, target, { host });
      assert.match(expected, /^30/);
      assert.equal(await nginx.follow(target, { host }), expected, target);
    }
  }
  for (const [target, host] of [["/TWIN"], ["/xyz"], ["/twin", GO], ["/twin%0A"], ["/"]]) {
    assert.equal(await nginx.follow(target, host && { host }), "404", target);
  }
});

test("the map holds no link that is protected, dated or off, and sends none to its twin", async (t) => {
  const { install, api } = await startCurto(t, { url: "https://s.example.org/go" });
  await api.expect(201, "POST", "/v1/domains", { name: GO });
  const guards = {
    ...{ locked: { password: "open sesame" }, limited: { max_clicks: 5 }, ruled: { rules: RULES } },
    ...{ ending: { expires_at: FUTURE }, early: { starts_at: FUTURE }, removed: { domain: GO } },
    ...{ off: {}, gone: {}, bad: {}, odd: {} },
  };
  for (const [code, guard] of Object.entries(guards)) {
    await api.create({ custom_alias: code, long_url: "https://example.com/secret", ...guard });
  }
  await api.edit("off", { status: "disabled" });
  await api.remove("gone");
  await judge(api, "bad", "takedown");
  await judge(api, "odd", "flag");
  await api.create({ custom_alias: "Locked", long_url: "https://example.com/open" });
  await api.expect(204, "DELETE", `/v1/domains/${GO}`);

  const map = await install.output(["export", "--format", "nginx"]);
  assert.doesNotMatch(map, /secret|example\.pt/);
  assert.match(map, /Left out.*: 6\./);
  const nginx = await serveMap(t, map);
  for (const code of Object.keys(guards)) assert.equal(await nginx.follow(`/go/${code}`), "404", code);
  assert.equal(await nginx.follow("/go/Locked"), "302 https://example.com/open");
  assert.equal(await nginx.follow("/go/Locked", { host: GO }), "404");
});

test("nginx loads the map of an empty install", async (t) => {
  const install = await Install.create(t);
  await install.key();
  const nginx = await serveMap(t, await install.output(["export", "--format", "nginx"]));
  assert.equal(await nginx.follow("/any"), "404");
});
