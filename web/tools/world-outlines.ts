import { readFileSync } from "node:fs";
import { geoEqualEarth, geoPath } from "d3-geo";
import type { Plugin } from "esbuild";
import countries from "i18n-iso-countries";
import { feature } from "topojson-client";
import type { GeometryCollection, Topology } from "topojson-specification";

type Atlas = Topology<{ countries: GeometryCollection<{ name: string }> }>;

const WIDTH = 1600;
// Natural Earth gives these no ISO 3166 number.
const UNNUMBERED: Record<string, string> = { Kosovo: "XK", "N. Cyprus": "CY", Somaliland: "SO" };

/** Gives the module `world-outlines`: Natural Earth's countries as SVG paths, so that no projection code is shipped. */
export const worldOutlines: Plugin = {
  name: "world-outlines",
  setup(build) {
    build.onResolve({ filter: /^world-outlines$/ }, ({ path }) => ({ path, namespace: "world" }));
    build.onLoad({ filter: /./, namespace: "world" }, () => ({ contents: JSON.stringify(project()), loader: "json" }));
  },
};

function project() {
  const atlas: Atlas = JSON.parse(readFileSync("node_modules/world-atlas/countries-110m.json", "utf8"));
  const world = feature(atlas, atlas.objects.countries);
  world.features = world.features.filter(({ properties }) => properties.name !== "Antarctica");
  const draw = geoPath(geoEqualEarth().rotate([-11, 0]).fitWidth(WIDTH, world)).digits(0);
  const outlines: Record<string, string> = {};
  for (const land of world.features) {
    const code = UNNUMBERED[land.properties.name] ?? countries.numericToAlpha2(land.id ?? "");
    if (!code) throw new Error(`${land.properties.name} has no country code`);
    outlines[code] = (outlines[code] ?? "") + draw(land);
  }
  return { viewBox: `0 0 ${WIDTH} ${Math.ceil(draw.bounds(world)[1][1])}`, outlines };
}
