import path from "node:path";
import { fileURLToPath } from "node:url";

const release = fileURLToPath(new URL("../../../build/release/curto", import.meta.url));
export const binary = path.resolve(process.env.TEST_BINARY ?? release);
