import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import https from "node:https";

import { privatePort, Server } from "./server.mjs";

export const hasCaddy = spawnSync("caddy", ["version"]).status === 0;

// deploy/Caddyfile as it is, with options that keep Caddy on loopback, on its own CA and out of the trust store.
class Caddy extends Server {
  configure(upstream, httpPort) {
    const options = [
      ...["admin off", "local_certs", "skip_install_trust", "ocsp_stapling off", "default_bind 127.0.0.1"],
      ...[`http_port ${httpPort}`, `https_port ${this.port}`, `storage file_system ${this.file("storage")}`],
    ];
    const shipped = fs.readFileSync(new URL("../../../../deploy/Caddyfile", import.meta.url), "utf8");
    fs.writeFileSync(this.file("Caddyfile"), shipped.replace(/^{$/m, ["{", ...options].join("\n\t")));
    const adapted = execFileSync("caddy", ["adapt", "--config", this.file("Caddyfile")], {
      env: { ...process.env, HOME: this.folder, UPSTREAM: upstream },
      stdio: "pipe",
    });
    const { apps } = JSON.parse(adapted);
    for (const policy of apps.tls.automation.policies) assert.deepEqual(policy.issuers, [{ module: "internal" }]);
    assert.equal(apps.pki.certificate_authorities.local.install_trust, false);
    fs.writeFileSync(this.file("caddy.json"), adapted);
    return this;
  }

  command() {
    return ["env", `XDG_CONFIG_HOME=${this.folder}`, "caddy", "run", "--config", this.file("caddy.json")];
  }

  answers() {
    return this.log.includes("serving initial configuration");
  }

  // Connects to loopback, and insists on a certificate for `name` from Caddy's own CA.
  visit(name, path) {
    const ca = fs.readFileSync(this.file("storage/pki/authorities/local/root.crt"));
    const options = { host: "127.0.0.1", port: this.port, servername: name, path, ca, headers: { host: name } };
    return new Promise((resolve, reject) => {
      https.get({ ...options, agent: false }, (reply) => resolve(reply.resume())).on("error", reject);
    });
  }
}

export async function startCaddy(t, upstream) {
  const caddy = new Caddy("caddy", await privatePort());
  t.after(() => caddy.stop());
  return await caddy.configure(upstream, await privatePort()).start();
}
