// What the drills share: nodes on servers that a test may break, and traffic that checks every answer.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, Install, inParallel, tally } from "../support/curto.mjs";
import { startPostgres } from "../support/servers/postgres.mjs";
import { startRedis } from "../support/servers/redis.mjs";
import { stopAllServers } from "../support/servers/server.mjs";

export { sleep };

let destinationsMade = 0;
export const newDestination = () => `https://example.com/${++destinationsMade}`;

export class Cluster {
  #traffic = [];

  /** Every server of the test goes when it ends. `settings` hold for all nodes. */
  static async start(t, settings) {
    const cluster = new Cluster();
    t.after(async () => {
      await Promise.allSettled(cluster.#traffic.map((traffic) => traffic.halt()));
      await cluster.install?.dispose().finally(stopAllServers);
    });
    cluster.install = await Install.create(t, { "limits.create_per_minute": 0, threads: 1, ...settings });
    cluster.key = await cluster.install.key();
    cluster.nodes = await inParallel(2, () => cluster.addNode());
    return cluster;
  }

  /** A server of the harness, with `calls`, its API. */
  async addNode(settings) {
    const node = await this.install.serve(settings);
    node.calls = node.api(this.key);
    return node;
  }

  /** Links that only the node which made them has cached. */
  async createLinks(count, node = this.nodes[0]) {
    const links = await node.calls.bulk(Array.from({ length: count }, () => ({ long_url: newDestination() })));
    assert.deepEqual(tally(links.map((link) => link.status)), { active: count });
    return links;
  }

  /** Links that every node has cached. */
  async createWarmLinks(count) {
    const links = await this.createLinks(count);
    for (const node of this.nodes) await assertAllLead(node, links);
    return links;
  }

  /** Starts a load on `nodes`. Options are those of Traffic. */
  async startTraffic({ nodes = this.nodes, ...options } = {}) {
    const links = await this.createLinks(50);
    const traffic = new Traffic(nodes, links, options);
    this.#traffic.push(traffic);
    await traffic.flows();
    // Only now, since the change feed's news of these links may have dropped what a node had cached.
    for (const node of nodes) await assertAllLead(node, links);
    return traffic;
  }

  metric(node, name) {
    return node.metric(`curto_${name}_total`, this.key);
  }
}

/** Two nodes on one PostgreSQL and one Redis. */
export async function startPlainCluster(t, settings = {}) {
  const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
  const cluster = await Cluster.start(t, { database: postgres.url, redis: redis.url, ...settings });
  return { cluster, postgres, redis };
}

export const follow = (node, link) => node.follow(`/${link.code}`);

export async function assertAllLead(node, links) {
  for (let at = 0; at < links.length; at += 25) {
    const some = links.slice(at, at + 25);
    const destinations = some.map((link) => link.long_url);
    assert.deepEqual(await Promise.all(some.map((link) => follow(node, link))), destinations);
  }
}

/** Waits the one second that a change may take. From then on, every node must give `expected`. */
export async function assertHoldsWithinASecond(nodes, link, expected) {
  await sleep(1000);
  for (let round = 0; round < 5; round++) {
    for (const node of nodes) assert.equal(await follow(node, link), expected);
  }
}

const secondsSince = (start) => Math.round(performance.now() - start) / 1000;

/**
 * A bounded load. On each node, visitors follow cached links, and a creator makes links and at once follows each on the
 * next node, which has not cached it. A wrong Location or a 404 always fails the drill.
 */
class Traffic {
  /** The links that were answered with 201. */
  created = [];
  /** What became of each kind of request: how often it went well or got a 503, and the longest wait. */
  counts = { cached: { ok: 0, refused: 0 }, uncached: { ok: 0, refused: 0 }, creates: { ok: 0, refused: 0 } };
  slowestRedirect = 0;
  #faults = [];
  #loops;
  #running = true;

  /** `creators` are the nodes that are asked to create. */
  constructor(nodes, warmLinks, { creators = nodes }) {
    const pick = () => warmLinks[Math.floor(Math.random() * warmLinks.length)];
    const after = (node) => nodes[(nodes.indexOf(node) + 1) % nodes.length];
    this.#loops = [
      ...nodes.map((node) => this.#repeat(5, () => this.#visit("cached", node, pick()))),
      ...creators.map((node) => this.#repeat(15, () => this.#create(node, after(node)))),
    ];
  }

  /** Waits until `count` more requests of each of these kinds have gone well. Returns the seconds that it took. */
  async flows(count = 40, kinds = ["cached", "uncached", "creates"]) {
    const start = performance.now();
    const goals = kinds.map((kind) => [kind, this.counts[kind].ok + count]);
    const isDone = () => goals.every(([kind, goal]) => this.counts[kind].ok >= goal);
    await eventually(() => assert.ok(this.#faults.length > 0 || isDone(), JSON.stringify(this.counts)), {
      seconds: 60,
    });
    assert.deepEqual(this.#faults, []);
    return secondsSince(start);
  }

  async halt() {
    this.#running = false;
    await Promise.all(this.#loops);
  }

  /** Ends the load. Only the kinds in `mayBeRefused` may have met a 503. */
  async finish(t, mayBeRefused = []) {
    await this.halt();
    t.diagnostic(`${JSON.stringify(this.counts)}; the slowest redirect took ${this.slowestRedirect} s`);
    assert.deepEqual(this.#faults, []);
    for (const [kind, { refused }] of Object.entries(this.counts)) {
      assert.ok(refused === 0 || mayBeRefused.includes(kind), `${refused} requests were refused: ${kind}`);
    }
    assert.equal(new Set(this.created.map((link) => link.code)).size, this.created.length, "a code was given twice");
  }

  async #repeat(pause, step) {
    while (this.#running && this.#faults.length < 10) {
      await step().catch((error) => this.#faults.push(error.message));
      await sleep(pause);
    }
  }

  #count(kind, reply, goodStatus) {
    if (reply.status === 503) assert.ok(reply.headers["retry-after"], `${kind}: a 503 lacks Retry-After`);
    else assert.equal(reply.status, goodStatus, `${kind}: ${reply.status} ${reply.text.slice(0, 200)}`);
    this.counts[kind][reply.status === 503 ? "refused" : "ok"]++;
    return reply.status === goodStatus;
  }

  async #visit(kind, node, link) {
    const start = performance.now();
    const reply = await node.visit(`/${link.code}`);
    this.slowestRedirect = Math.max(this.slowestRedirect, secondsSince(start));
    if (this.#count(kind, reply, 302)) assert.equal(reply.headers.location, link.long_url);
  }

  async #create(node, other) {
    const long_url = newDestination();
    const reply = await node.calls.post("/v1/links", { long_url });
    if (!this.#count("creates", reply, 201)) return;
    const link = { code: reply.body.code, long_url };
    this.created.push(link);
    await this.#visit("uncached", other, link);
  }
}

/** Waits until each node creates a link. Returns the seconds since `start`, a performance.now(). */
export async function secondsUntilCreates(nodes, start) {
  await Promise.all(nodes.map((node) => eventually(() => node.calls.create(), { seconds: 60 })));
  return secondsSince(start);
}

/** Waits until a link that one node makes reaches the other through Redis. */
export function sharesThroughRedis(cluster, [maker, reader] = cluster.nodes) {
  return eventually(async () => {
    const before = await cluster.metric(reader, "shared_cache_hits");
    await assertAllLead(reader, await cluster.createLinks(5, maker));
    assert.ok((await cluster.metric(reader, "shared_cache_hits")) > before, "nothing came from Redis");
  });
}
