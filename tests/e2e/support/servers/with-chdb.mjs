// Usage: node with-chdb.mjs COMMAND...
// Runs the command with TEST_CLICKHOUSE_URL naming chDB, which is a current ClickHouse as a library, behind just enough
// of the HTTP interface. The package is 550 MB, so it is not installed with the rest: `npm install --no-save chdb`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import http from "node:http";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import chdb from "chdb";

const session = new chdb.Session();
const run = async (sql, format) => (await session.queryAsync(sql, { format })).bytes();

// The library takes a statement as text, so an insert's rows go through a file.
async function answer(url, body) {
  await run(`USE ${new URLSearchParams(url.split("?")[1]).get("database") ?? "default"}`);
  const [head, insert] = body.toString("latin1").match(/^(INSERT .*) FORMAT RowBinary\n/) ?? [];
  if (!insert) return run(body.toString(), "RowBinary");
  const rows = path.join(session.path, "rows");
  writeFileSync(rows, body.subarray(head.length));
  return run(`${insert} FROM INFILE '${rows}' FORMAT RowBinary`);
}

// One statement at a time, because the session has one current database.
let queue = Promise.resolve();
const server = http.createServer(async (request, response) => {
  const body = await buffer(request);
  queue = queue
    .then(() => answer(request.url, body))
    .then(
      (bytes) => response.end(bytes),
      (error) => response.writeHead(500).end(error.message),
    );
});
await once(server.listen(0, "127.0.0.1"), "listening");
console.log(`ClickHouse ${session.query("SELECT version()", "TSV").trim()}`);

const [program, ...words] = process.argv.slice(2);
const env = { ...process.env, TEST_CLICKHOUSE_URL: `http://127.0.0.1:${server.address().port}` };
const [status] = await once(spawn(program, words, { env, stdio: "inherit" }), "exit");
server.close();
session.cleanup();
process.exit(status ?? 1);
