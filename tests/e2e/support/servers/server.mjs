// What every server of the tests shares: a private port, a temporary folder, and ways to make it fail.
import { execFileSync, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const alive = new Set();
const portsTaken = new Set();

process.on("exit", () => {
  for (const server of alive) {
    server.signal("SIGKILL");
    server.removeFolder();
  }
});

// Below the ports that the kernel gives to outgoing connections, so that it stays free while its server is down.
// Above 10080, the highest that fetch and browsers refuse.
export async function privatePort() {
  for (;;) {
    const port = randomInt(10_081, 32_000);
    if (portsTaken.has(port)) continue;
    portsTaken.add(port);
    const probe = net.createServer().listen(port, "127.0.0.1");
    const free = await once(probe, "listening").then(
      () => true,
      () => false,
    );
    await new Promise((resolve) => probe.close(resolve));
    if (free) return port;
  }
}

// Calls `check` until it gives something truthy, and returns that. An exception counts as "not yet".
export async function waitUntil(what, check, timeout = 60_000) {
  const deadline = Date.now() + timeout;
  for (let cause; ; await sleep(50)) {
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Waited ${timeout} ms in vain until ${what}.`, { cause });
  }
}

// Options for spawn. PostgreSQL refuses to run as root, and ClickHouse in another user's folder.
export function unprivileged() {
  if (process.getuid() !== 0) return {};
  const id = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  return { uid: id("-u"), gid: id("-g") };
}

// The children of PostgreSQL each lead a session of their own, so a signal to the group would miss them.
export function withDescendants(root) {
  const parents = fs.readdirSync("/proc").flatMap((name) => {
    try {
      const stat = fs.readFileSync(`/proc/${Number(name)}/stat`, "utf8");
      return [[Number(name), Number(stat.slice(stat.lastIndexOf(")")).split(" ")[2])]];
    } catch {
      return [];
    }
  });
  const family = [root];
  for (const pid of family) family.push(...parents.filter(([, parent]) => parent === pid).map(([child]) => child));
  return family;
}

export function signalAll(pids, name) {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }
}

// A subclass gives `command()`, the program and its arguments, and `answers()`, which is truthy once it is ready.
export class Server {
  #child;
  #exited;
  stopSignal = "SIGKILL";

  constructor(name, port, user = {}) {
    this.name = name;
    this.port = port;
    this.user = user;
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), `curto-${name}-`));
    if (user.uid !== undefined) fs.chownSync(this.folder, user.uid, user.gid);
    alive.add(this);
  }

  get running() {
    return this.#child !== undefined && this.#child.exitCode === null && this.#child.signalCode === null;
  }

  get pid() {
    return this.#child.pid;
  }

  get log() {
    return fs.readFileSync(this.file("log"), "utf8");
  }

  file(name) {
    return path.join(this.folder, name);
  }

  // Also after kill(), on the same port and the same files.
  async start() {
    const log = fs.openSync(this.file("log"), "a");
    // setpriv ends the server even if this process is killed outright.
    this.#child = spawn("setpriv", ["--pdeathsig", "KILL", ...this.command()], {
      ...this.user,
      cwd: this.folder,
      env: { ...process.env, HOME: this.folder },
      detached: true,
      stdio: ["ignore", log, log],
    });
    fs.closeSync(log);
    this.#exited = once(this.#child, "exit");
    await waitUntil(`${this.name} answers`, () => !this.running || this.answers()).catch((cause) => {
      // No test holds it yet, and while it runs this process cannot end.
      this.signal("SIGKILL");
      throw new Error(`${this.name} does not answer:\n${this.log}`, { cause });
    });
    if (!this.running) throw new Error(`${this.name} ended at once:\n${this.log}`);
    return this;
  }

  signal(name) {
    if (!this.running) return [];
    // Stopped first, so that it starts no child behind our back.
    if (name !== "SIGCONT") this.#child.kill("SIGSTOP");
    const family = withDescendants(this.#child.pid);
    signalAll(family, name);
    return family;
  }

  freeze() {
    this.signal("SIGSTOP");
  }

  thaw() {
    this.signal("SIGCONT");
  }

  async kill() {
    const family = this.signal("SIGKILL");
    await this.#exited;
    await waitUntil(`${this.name} is gone`, () => family.every(hasEnded));
  }

  async restart() {
    await this.kill();
    await this.start();
  }

  // Ends it for good, and removes its files.
  async stop() {
    if (this.stopSignal === "SIGKILL") {
      await this.kill();
    } else if (this.running) {
      this.thaw();
      this.#child.kill(this.stopSignal);
      await this.#exited;
    }
    this.removeFolder();
    alive.delete(this);
  }

  removeFolder() {
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

function hasEnded(pid) {
  return !fs.existsSync(`/proc/${pid}`) || /^State:\s+Z/m.test(fs.readFileSync(`/proc/${pid}/status`, "utf8"));
}

export async function stopAllServers() {
  await Promise.all([...alive].map((server) => server.stop()));
}
