import { Resolver } from "node:dns/promises";

import { privatePort, Server } from "./server.mjs";

// dnsmasq, which knows the names under example.org and forwards nothing.
class Dns extends Server {
  #flags = [];

  // For the setting domains.resolver.
  get address() {
    return `127.0.0.1:${this.port}`;
  }

  command() {
    const alone = ["--no-daemon", "--conf-file=/dev/null", "--no-resolv", "--no-hosts", "--bind-interfaces"];
    const place = ["--listen-address=127.0.0.1", `--port=${this.port}`];
    const zone = ["--local=/example.org/", "--txt-record=ready.example.org,yes"];
    return ["/usr/sbin/dnsmasq", ...alone, ...place, ...zone, ...this.#flags];
  }

  answers() {
    const resolver = new Resolver({ timeout: 500, tries: 1 });
    resolver.setServers([this.address]);
    return resolver.resolveTxt("ready.example.org");
  }

  // Adds a TXT record that is made of these strings.
  async addText(name, ...strings) {
    this.#flags.push(`--txt-record=${[name, ...strings].join(",")}`);
    await this.restart();
  }

  async addAlias(name, target) {
    this.#flags.push(`--cname=${name},${target}`);
    await this.restart();
  }
}

export async function startDns(t) {
  const dns = await new Dns("dns", await privatePort()).start();
  t.after(() => dns.stop());
  return dns;
}
