import fs from "node:fs";

import { privatePort, Server, unprivileged } from "./server.mjs";

const debianProgram = "/usr/sbin/clickhouse-server";

class ClickHouse extends Server {
  constructor(port) {
    super("clickhouse", port, unprivileged());
    fs.writeFileSync(
      this.file("config.xml"),
      `<yandex>
        <logger><level>warning</level><console>1</console></logger>
        <listen_host>127.0.0.1</listen_host>
        <http_port>${port}</http_port>
        <path>${this.file("data")}/</path>
        <tmp_path>${this.file("tmp")}/</tmp_path>
        <timezone>UTC</timezone>
        <mark_cache_size>67108864</mark_cache_size>
        <users_config>config.xml</users_config>
        <profiles><default/></profiles>
        <quotas><default/></quotas>
        <users><default>
          <password/><networks><ip>127.0.0.1</ip></networks><profile>default</profile><quota>default</quota>
        </default></users>
      </yandex>`,
      { mode: 0o644 },
    );
  }

  get url() {
    return `http://127.0.0.1:${this.port}`;
  }

  command() {
    const program = fs.existsSync(debianProgram) ? debianProgram : "clickhouse-server";
    return [program, `--config-file=${this.file("config.xml")}`];
  }

  async answers() {
    return (await (await fetch(`${this.url}/?query=SELECT+1`)).text()) === "1\n";
  }
}

export function hasClickHouse() {
  const onPath = process.env.PATH.split(":").map((folder) => `${folder}/clickhouse-server`);
  return [debianProgram, ...onPath].some((program) => fs.existsSync(program));
}

// Its user is `default`, without a password.
export async function startClickHouse() {
  return new ClickHouse(await privatePort()).start();
}
