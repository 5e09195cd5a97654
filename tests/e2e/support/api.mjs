import assert from "node:assert/strict";
import { assertDescribed } from "./openapi.mjs";

export const linkPath = (code) => `/v1/links/${encodeURIComponent(code)}`;

/** Fails unless `reply`, or an item of a bulk reply, is a problem with this status, field and cause. */
export function assertProblem(reply, status, { field, detail } = {}) {
  const problem = reply.body ?? reply;
  const shown = JSON.stringify(problem).slice(0, 500);
  assert.equal(reply.status, status, shown);
  assert.equal(problem.status, status, shown);
  if (field) assert.equal(problem.field, field, shown);
  if (detail) assert.match(problem.detail, detail);
}

/** Calls one server's API with one key, and holds every reply against openapi.json. */
export class Api {
  constructor(server, key) {
    this.server = server;
    this.key = key;
  }

  /** A string or Buffer is sent as it is, and any other body as JSON. Gives `{status, headers, text, body}`. */
  async call(method, target, body, headers = {}) {
    const isRaw = typeof body === "string" || Buffer.isBuffer(body);
    const reply = await this.server.request(method, target, {
      body: isRaw ? body : JSON.stringify(body),
      headers: {
        ...(this.key && { authorization: `Bearer ${this.key}` }),
        ...(body !== undefined && { "content-type": "application/json" }),
        ...headers,
      },
    });
    assertDescribed(method, target, reply);
    assert.ok(reply.headers["x-request-id"], `${method} ${target} lacks X-Request-Id`);
    return reply;
  }

  get = (target, headers) => this.call("GET", target, undefined, headers);
  post = (target, body, headers) => this.call("POST", target, body, headers);
  patch = (target, body) => this.call("PATCH", target, body);
  delete = (target) => this.call("DELETE", target);

  // The rest insist on success, and give the reply's body.

  async expect(status, method, target, body) {
    const reply = await this.call(method, target, body);
    assert.equal(reply.status, status, `${method} ${target}: ${reply.text.slice(0, 500)}`);
    return reply.body;
  }

  create = (fields) => this.expect(201, "POST", "/v1/links", { long_url: "https://example.com/", ...fields });
  bulk = async (items) => (await this.expect(200, "POST", "/v1/links/bulk", { items })).items;
  link = (code) => this.expect(200, "GET", linkPath(code));
  edit = (code, fields) => this.expect(200, "PATCH", linkPath(code), fields);
  remove = (code) => this.expect(204, "DELETE", linkPath(code));
  stats = (code) => this.expect(200, "GET", code === undefined ? "/v1/stats" : `${linkPath(code)}/stats`);
  page = (query = {}) => this.expect(200, "GET", `/v1/links?${new URLSearchParams(query)}`);

  /** The links of every page. */
  async list(query = {}) {
    const links = [];
    let cursor = "";
    do {
      const page = await this.page({ ...query, ...(cursor && { cursor }) });
      links.push(...page.items);
      cursor = page.next_cursor;
    } while (cursor);
    return links;
  }

  codes = async (query) => (await this.list(query)).map((link) => link.code);
}
