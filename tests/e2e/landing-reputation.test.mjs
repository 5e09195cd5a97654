// Where a domain's root and its unknown codes lead.
import assert from "node:assert/strict";
import { test } from "node:test";
import { items } from "./support/accounts.mjs";
import { assertProblem, eventually, startCurto } from "./support/curto.mjs";
import { addEntry, ENTRIES, newcomer, startWithLists } from "./support/reputation.mjs";
import { startWebRisk } from "./support/servers/google.mjs";

const GO = "go.example.org";
const AT_GO = `/v1/domains/${GO}`;
const BAD = "https://bad.example.net/login";
const HOME = "https://example.com/";

const landings = (server) => Promise.all(["/", "/unknown"].map((target) => server.follow(target, { host: GO })));

test("a landing URL meets every layer when it is set", async (t) => {
  const google = await startWebRisk(t);
  google.list(BAD);
  // No worker, which would look for the claim's record in DNS.
  const settings = { "accounts.signup": true, roles: "redirect,api", ...google.settings };
  const { api, server } = await startWithLists(t, ["fed.example.net"], settings);
  await addEntry(api, "deny", "denied.example.net");
  const stranger = await newcomer(server);
  await stranger.expect(201, "POST", "/v1/domains", { name: GO, root_url: HOME });
  await api.expect(201, "POST", "/v1/domains", { name: GO });
  for (const field of ["root_url", "not_found_url"]) {
    for (const [url, detail, callers] of [
      ["https://fed.example.net/", /blocklist/, [stranger, api]],
      ["https://denied.example.net/", /deny list/, [stranger, api]],
      [BAD, /Advisory provided by Google/, [stranger, api]],
      ["https://paypa1.com/", /could be harmful/, [stranger]],
    ]) {
      for (const caller of callers) {
        assertProblem(await caller.patch(AT_GO, { [field]: url }), 422, { field, detail });
        assertProblem(await caller.post("/v1/domains", { name: "to.example.org", [field]: url }), 422, { field });
      }
    }
  }
  await api.expect(200, "PATCH", AT_GO, { root_url: "https://bit.ly/abc", not_found_url: HOME });
  assert.deepEqual(await landings(server), ["https://bit.ly/abc", HOME]);
});

test("a landing URL leads nowhere while a list has it", async (t) => {
  const { api, install } = await startCurto(t);
  await api.expect(201, "POST", "/v1/domains", { name: GO, root_url: BAD, not_found_url: `${BAD}?lost` });
  const node = await install.serve({ roles: "redirect" });
  const { id } = await addEntry(api, "deny", "example.net");
  await eventually(async () => assert.deepEqual(await landings(node), [404, 404]));
  await api.expect(204, "DELETE", `${ENTRIES}/${id}`);
  await eventually(async () => assert.deepEqual(await landings(node), [BAD, `${BAD}?lost`]));
});

test("a landing URL that a provider lists later is taken off its domain", async (t) => {
  const { api, install, key, server } = await startCurto(t);
  await api.expect(201, "POST", "/v1/domains", { name: GO, root_url: HOME, not_found_url: BAD });
  await server.stop();
  const google = await startWebRisk(t);
  google.list(BAD);
  const again = await install.serve(google.settings);
  await eventually(async () => assert.deepEqual(await landings(again), [HOME, 404]));
  const [{ action, before }] = await items(again.api(key), "/v1/audit");
  assert.deepEqual([action, before.not_found_url], ["domain.edited", BAD]);
});
