import { formatNumber, formatPercent } from "../lib/format";
import { fill, t } from "../text";
import type { Compared } from "./use-report";

export function Totals({ present, before }: Compared) {
  return (
    <dl class="totals">
      {(["clicks", "uniques", "bots"] as const).map((kind) => (
        <div key={kind}>
          <dt title={t[`${kind}Hint`]}>{t[kind]}</dt>
          <dd>
            <b>{formatNumber(present[kind])}</b>
            {before?.[kind] ? <Change from={before[kind]} to={present[kind]} /> : null}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Change({ from, to }: { from: number; to: number }) {
  const comparison = fill(t.comparedWith, { count: from });
  return (
    <span class={to > from ? "change good-text" : "change"} title={comparison}>
      {to < from ? "−" : "+"}
      {formatPercent(Math.abs(to / from - 1))}
      <span class="unseen"> {comparison}</span>
    </span>
  );
}
