import { readFileSync } from "node:fs";
import path from "node:path";
import { build, type Metafile } from "esbuild";
import type { File } from "./pack";
import { worldOutlines } from "./world-outlines";

export const BROWSERS = ["chrome123", "firefox125", "safari17.5"];

/** The page, and its assets, each named by a hash of its content. */
export async function bundle(): Promise<File[]> {
  const { outputFiles, metafile } = await build({
    entryPoints: ["src/main.tsx", "src/styles/all.css", "src/icon.svg"],
    outdir: "assets",
    entryNames: "[name]-[hash]",
    chunkNames: "[name]-[hash]",
    loader: { ".woff2": "file", ".svg": "copy" },
    plugins: [worldOutlines],
    target: BROWSERS,
    format: "esm",
    charset: "utf8",
    bundle: true,
    splitting: true,
    minify: true,
    metafile: true,
    write: false,
  });
  const assets = outputFiles.map((file) => ({ name: path.relative(".", file.path), content: file.contents }));
  return [{ name: "index.html", content: Buffer.from(page(metafile)) }, ...assets];
}

// The server fills in {{root}}, which depends on the setting `url`.
function page({ outputs }: Metafile): string {
  const outputOf = (source: string) => {
    const found = Object.entries(outputs).find(([, output]) => source in output.inputs);
    if (!found) throw new Error(`${source} is not in the bundle`);
    return { href: `{{root}}/${found[0]}`, imports: found[1].imports };
  };
  const script = outputOf("src/main.tsx");
  const shared = script.imports.filter(({ kind }) => kind === "import-statement");
  const tags = [
    `<link rel="icon" href="${outputOf("src/icon.svg").href}">`,
    `<link rel="stylesheet" href="${outputOf("src/styles/tokens.css").href}">`,
    `<script type="module" src="${script.href}"></script>`,
    ...shared.map((chunk) => `<link rel="modulepreload" href="{{root}}/${chunk.path}">`),
  ];
  return readFileSync("src/index.html", "utf8").replace("<!-- assets -->", tags.join("\n"));
}
