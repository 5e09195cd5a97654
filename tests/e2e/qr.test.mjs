import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { assertProblem, linkPath, sqliteOnly, startCurto } from "./support/curto.mjs";

/** What ZBar reads in a picture. librsvg draws an SVG for it. */
function decode(install, { headers, bytes }) {
  const file = path.join(install.folder, "picture.png");
  writeFileSync(file, headers["content-type"] === "image/png" ? bytes : execFileSync("rsvg-convert", { input: bytes }));
  return execFileSync("zbarimg", ["--quiet", "--raw", "--nodbus", file], { encoding: "utf8" }).trim();
}

test("a QR code holds the public short URL, however it was asked for", async (t) => {
  const { api, install } = await startCurto(t, { url: "https://s.example.org" });
  await api.expect(201, "POST", "/v1/domains", { name: "go.example.org" });
  const first = await api.create({ custom_alias: "first" });
  await api.edit(first.code, { custom_alias: "🍕/Menü" });
  await api.create({ custom_alias: "menu", domain: "go.example.org" });
  for (const format of ["png", "svg"]) {
    const custom = await api.get(`/v1/links/menu/qr?domain=go.example.org&format=${format}`);
    assert.equal(decode(install, custom), "https://go.example.org/menu");
    const renamed = await api.get(`/v1/links/first/qr?format=${format}`, { host: "go.example.org" });
    assert.equal(decode(install, renamed), "https://s.example.org/%F0%9F%8D%95/Men%C3%BC");
  }
  assertProblem(await api.get("/v1/links/menu/qr"), 404);
});

test("every size, colour and correction decodes", sqliteOnly, async (t) => {
  const { api, install } = await startCurto(t);
  const link = await api.create();
  const draw = (query) => api.get(`${linkPath(link.code)}/qr?${query}`);
  const pictures = new Set();
  for (const [size, correction] of [
    [100, "L"],
    [333, "M"],
    [333, "Q"],
    [333, "H"],
    [2048, "H"],
  ]) {
    const png = await draw(`size=${size}&error_correction=${correction}`);
    assert.deepEqual([png.bytes.readUInt32BE(16), png.bytes.readUInt32BE(20)], [size, size]);
    assert.equal(decode(install, png), link.short_url);
    pictures.add(png.bytes.toString("hex"));
  }
  assert.equal(pictures.size, 5);

  const colors = "color=%23102a43&background=FFF3C4";
  const [png, svg] = [await draw(colors), await draw(`${colors}&format=svg&size=300`)];
  assert.ok(png.bytes.includes(Buffer.from("fff3c4102a43", "hex")), "the palette has both colours");
  assert.match(svg.text, /width="300" height="300".*#fff3c4.*#102a43/);
  for (const picture of [png, svg]) assert.equal(decode(install, picture), link.short_url);
  assert.ok((await draw("background=transparent")).bytes.includes("tRNS"));
  assert.equal((await draw("background=transparent&format=svg")).text.match(/fill=/g).length, 1);
});

test("a picture that cannot be drawn is refused", sqliteOnly, async (t) => {
  const { api } = await startCurto(t);
  const { code } = await api.create({ custom_alias: "🍕".repeat(200) });
  for (const [field, value] of [
    ["format", "gif"],
    ["size", "100000"],
    ["size", "64"],
    ["margin", "-1"],
    ["color", '"/><script>'],
    ["color", "ffffff"],
    ["background", "white"],
    ["error_correction", "X"],
    ["error_correction", "H"],
  ]) {
    assertProblem(await api.get(`${linkPath(code)}/qr?${new URLSearchParams({ [field]: value })}`), 422, { field });
  }
});
