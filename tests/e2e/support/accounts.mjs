import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { Api } from "./api.mjs";
import { eventually, Install } from "./curto.mjs";

export const PASSWORD = "correct horse battery";

let visitors = 0;

/** Calls the API as the dashboard does: with its cookies, the CSRF token and, once `workspace` is set, X-Workspace. */
export class Visitor extends Api {
  cookies = {};
  // Each comes from an address of its own, through the proxy on loopback that curto trusts.
  address = `2001:db8:${(++visitors).toString(16)}::1`;

  async call(method, target, body, headers = {}) {
    const own = {
      cookie: Object.entries(this.cookies)
        .map((pair) => pair.join("="))
        .join("; "),
      "x-csrf-token": this.me?.csrf_token,
      "x-workspace": this.workspace,
      "x-forwarded-for": this.address,
    };
    const sent = Object.entries({ ...own, ...headers }).filter(([, value]) => value);
    const reply = await super.call(method, target, body, Object.fromEntries(sent));
    keepCookies(this.cookies, reply.headers["set-cookie"]);
    if (reply.body?.csrf_token) this.me = reply.body;
    return reply;
  }

  /** The same login, in another workspace or at another node. */
  at({ workspace = this.workspace, server = this.server }) {
    return Object.assign(new Visitor(server), { cookies: { ...this.cookies }, me: this.me, workspace });
  }

  get id() {
    return this.me.user.id;
  }

  logIn = (email, fields) => this.post("/v1/auth/login", { email, password: PASSWORD, ...fields });
  signUp = (email, fields) => this.post("/v1/auth/signup", { email, password: PASSWORD, ...fields });
  roles = async () => (await this.expect(200, "GET", "/v1/me")).workspaces.map(({ name, role }) => `${name} ${role}`);
}

export function keepCookies(jar, lines = []) {
  for (const line of lines) {
    const [, name, value] = line.match(/^([^=]+)=([^;]*)/);
    if (value === "") delete jar[name];
    else jar[name] = value;
  }
}

export const items = async (api, target) => (await api.expect(200, "GET", target)).items;
export const makeKey = (api, fields = {}) => api.expect(201, "POST", "/v1/keys", fields);
export const setupToken = (server) => eventually(() => server.log.match(/\/admin\/setup#([\w-]+)/)[1]);

export async function logIn(server, email, fields) {
  const visitor = new Visitor(server);
  const reply = await visitor.logIn(email, fields);
  assert.equal(reply.status, 200, reply.text);
  return visitor;
}

/** An invitation to the workspace of `api`, with its `token`. */
export async function invite(api, role, fields) {
  const invitation = await api.expect(201, "POST", "/v1/invitations", { role, ...fields });
  return { ...invitation, token: invitation.url.match(/\/admin\/invitation#(.+)$/)[1] };
}

/** A new user, logged in, with this role in the workspace of `api`. */
export async function addMember(api, role, email = `${role}@example.org`) {
  const visitor = new Visitor(api.server);
  const reply = await visitor.signUp(email, { invitation: (await invite(api, role)).token });
  assert.equal(reply.status, 201, reply.text);
  visitor.workspace = visitor.me.workspaces[0].id;
  return visitor;
}

/** A fresh install that has been set up. `operator` is its first user's login, in the workspace `default`. */
export async function startWithOperator(t, settings = {}) {
  const install = await Install.create(t, settings);
  const server = await install.serve();
  const operator = new Visitor(server);
  const token = await setupToken(server);
  await operator.expect(201, "POST", "/v1/auth/setup", { token, email: "operator@example.org", password: PASSWORD });
  operator.workspace = operator.me.workspaces[0].id;
  return { install, server, operator };
}

/** RFC 6238, written apart from curto's. `step` counts periods of 30 seconds since 1970. */
export function totp(secret, step) {
  const bits = [...secret].map((letter) =>
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter).toString(2).padStart(5, "0"),
  );
  const key = Buffer.from(
    bits
      .join("")
      .match(/.{8}/g)
      .map((byte) => Number.parseInt(byte, 2)),
  );
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(step));
  const digest = createHmac("sha1", key).update(counter).digest();
  return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}

export const totpStep = () => Math.floor(Date.now() / 30_000);
