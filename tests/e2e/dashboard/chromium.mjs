import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** A name for loopback that browsers do not take for a secure origin. */
export const PLAIN_HOST = "intranet.test";

/** The one on PATH. It can reach only loopback. */
export function launchChromium() {
  return chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-proxy-server",
      `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
    ],
  });
}
