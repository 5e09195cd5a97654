import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { Api } from "./api.mjs";
import { makeReply, Wire } from "./wire.mjs";

export const BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0";

/** A running `curto serve`. Install.serve() makes one. */
export class Server {
  /** All that it has printed. */
  log = "";
  #agent = new http.Agent({ keepAlive: true, maxSockets: 200 });
  #wires = [];
  #isEnding = false;

  constructor(child) {
    this.child = child;
    this.exited = once(child, "close").then(([status, signal]) => status ?? signal);
    this.listening = new Promise((resolve, reject) => {
      const onOutput = (text) => {
        this.log += text;
        const found = this.port ? null : this.log.match(/listening on (?:http:\/\/)?(\S+):(\d+)\D/i);
        if (!found) return;
        this.host = found[1].replace(/^\[|]$/g, "");
        this.port = Number(found[2]);
        this.origin = `http://${found[1]}:${this.port}`;
        resolve(this);
      };
      for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", onOutput);
      this.exited.then((status) => reject(new Error(`curto ended with ${status}:\n${this.log}`)), reject);
    });
  }

  /** Sends `target` as it is, and never follows a redirect. Gives `{status, headers, bytes, text, body}`. */
  async request(method, target, { headers, body } = {}) {
    const { host, port } = this;
    const options = { host, port, method, path: target, headers, agent: this.#agent, maxHeaderSize: 2 ** 17 };
    const response = await new Promise((resolve, reject) => {
      const request = http.request({ ...options, timeout: 60_000 }, resolve).on("error", reject);
      request.on("timeout", () => request.destroy(new Error(`No answer to ${method} ${target} in 60 seconds`)));
      request.end(body);
    });
    const chunks = [];
    for await (const chunk of response) chunks.push(chunk);
    return makeReply(response.statusCode, response.headers, Buffer.concat(chunks));
  }

  /** A GET from an ordinary browser. */
  visit(target, headers = {}, method = "GET") {
    return this.request(method, target, { headers: { "user-agent": BROWSER, ...headers } });
  }

  /** Where a visit leads: the Location of a 302, or else the status. */
  async follow(target, headers) {
    const reply = await this.visit(target, headers);
    return reply.status === 302 ? reply.headers.location : reply.status;
  }

  api(key) {
    return new Api(this, key);
  }

  /** A raw connection, which is closed with the server. */
  async connect() {
    const wire = await Wire.open(this.host, this.port);
    this.#wires.push(wire);
    return wire;
  }

  /** The sum of a metric's series. `name` may end in labels, as they are printed. */
  async metric(name, operatorKey) {
    const reply = await this.request("GET", "/metrics", { headers: { authorization: `Bearer ${operatorKey}` } });
    const rows = reply.text.split("\n").filter((row) => row.startsWith(`${name} `) || row.startsWith(`${name}{`));
    assert.ok(rows.length > 0, `/metrics (${reply.status}) has no ${name}`);
    return rows.reduce((sum, row) => sum + Number(row.split(" ").at(-1)), 0);
  }

  /** Asks for a clean stop, and fails unless it gets one. */
  async stop(signal = "SIGTERM") {
    assert.equal(await this.#end(signal), 0, `curto did not stop cleanly:\n${this.log}`);
  }

  async kill() {
    assert.equal(await this.#end("SIGKILL"), "SIGKILL", `curto had ended by itself:\n${this.log}`);
  }

  /** For the end of a test: so every test also checks that the server lived, and stops cleanly. */
  async dispose() {
    for (const wire of this.#wires) wire.close();
    if (!this.#isEnding && this.port) await this.stop();
  }

  async #end(signal) {
    this.#isEnding = true;
    this.child.kill(signal);
    const timer = setTimeout(() => this.child.kill("SIGKILL"), 60_000);
    const status = await this.exited;
    clearTimeout(timer);
    this.#agent.destroy();
    return status;
  }
}
