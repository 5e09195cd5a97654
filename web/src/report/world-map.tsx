import { outlines, viewBox } from "world-outlines";
import type { Schemas } from "../api/types";
import { countryName, formatNumber } from "../lib/format";
import { t } from "../text";

export function WorldMap({ countries }: { countries: Schemas["Breakdown"] }) {
  const counts = new Map(countries.map(({ name, clicks }) => [name, clicks]));
  const most = countries.find(({ name }) => name in outlines)?.clicks ?? 1;
  // By the square root, or one large country would leave all others pale.
  const shade = (clicks: number) => clicks && 0.15 + 0.85 * Math.sqrt(clicks / most);
  return (
    <svg class="world-map" viewBox={viewBox} role="img" aria-label={t.worldMap}>
      {Object.entries(outlines).map(([code, outline]) => (
        <path key={code} d={outline} style={{ "--share": shade(counts.get(code) ?? 0) }}>
          <title>{`${countryName(code)}: ${formatNumber(counts.get(code) ?? 0)}`}</title>
        </path>
      ))}
    </svg>
  );
}
