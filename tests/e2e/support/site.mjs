import { once } from "node:events";
import http from "node:http";

/**
 * A web server on loopback, for curto to call. `answer(response, request)` gets each request once it is in
 * `site.requests`, as `{method, url, headers, body}`. It may leave a request unanswered.
 */
export async function startSite(t, answer = (response) => response.end(), address = "127.0.0.1") {
  const site = { requests: [], answer };
  const server = http.createServer(async (incoming, response) => {
    const chunks = [];
    incoming.on("data", (chunk) => chunks.push(chunk));
    const ended = await once(incoming, "end").catch(() => false);
    if (!ended) return;
    const { method, url, headers } = incoming;
    site.requests.push({ method, url, headers, body: Buffer.concat(chunks).toString() });
    site.answer(response, site.requests.at(-1));
  });
  await once(server.listen(0, address), "listening");
  t.after(() => server.close().closeAllConnections());
  site.port = server.address().port;
  site.url = `http://${address}:${site.port}`;
  return site;
}

export const neverAnswer = () => {};
export const answerWith = (status, headers) => (response) => response.writeHead(status, headers).end();
