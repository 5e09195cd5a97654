import { useState } from "preact/hooks";
import type { Schemas } from "../api/types";
import { formatNumber, formatPercent } from "../lib/format";
import { fill, t } from "../text";
import { Button } from "../ui/button";

const FIRST_ROWS = 8;
const NAMELESS = new Map([
  ["(unknown)", t.unknown],
  ["(direct)", t.direct],
  ["(other)", t.other],
]);

interface Props {
  /** Most clicks first. */
  rows: Schemas["Breakdown"];
  total: number;
  nameOf?: (name: string) => string;
}

export function Bars({ rows, total, nameOf = String }: Props) {
  const [showsAll, setShowsAll] = useState(false);
  const most = rows[0]?.clicks ?? 1;
  return (
    <>
      <ol class="bars">
        {rows.slice(0, showsAll ? undefined : FIRST_ROWS).map(({ name, clicks }) => (
          <li key={name} style={{ "--share": clicks / most }}>
            <span class="bar clip">
              <bdi>{NAMELESS.get(name) ?? nameOf(name)}</bdi>
            </span>
            <b>{formatNumber(clicks)}</b>
            <span class="muted">{formatPercent(clicks / total)}</span>
          </li>
        ))}
      </ol>
      {rows.length > FIRST_ROWS && (
        <Button kind="quiet" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? t.showFewer : fill(t.showAll, { count: rows.length })}
        </Button>
      )}
    </>
  );
}
