import path from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";

export interface File {
  name: string;
  content: Uint8Array;
}

const TYPES: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".woff2": "font/woff2",
};

/**
 * Joins files into one, since CMake cannot know their hashed names in advance. Each entry is the line
 * `NAME TAB TYPE TAB ENCODING TAB SIZE`, then its bytes. A file's smallest encoding comes first, and `identity` last.
 */
export function pack(files: File[]): Buffer {
  const parts = files.flatMap(({ name, content }) => {
    const type = TYPES[path.extname(name)];
    if (!type) throw new Error(`${name} has no known media type`);
    const compressed = type.startsWith("text/") && { br: brotliCompressSync(content), gzip: gzipSync(content) };
    return Object.entries({ ...compressed, identity: content }).flatMap(([encoding, bytes]) => [
      Buffer.from(`${name}\t${type}\t${encoding}\t${bytes.length}\n`),
      bytes,
    ]);
  });
  return Buffer.concat(parts);
}
