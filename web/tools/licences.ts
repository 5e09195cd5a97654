import { readFileSync } from "node:fs";
import { dependencies } from "../package.json";
import type { File } from "./pack";

/** The notices that must go with what the dashboard ships. */
export function licences(): File {
  const notices = Object.keys(dependencies).map(
    (name) => `# ${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`)}`,
  );
  return { name: "licences.txt", content: Buffer.from(notices.join("\n\n")) };
}
