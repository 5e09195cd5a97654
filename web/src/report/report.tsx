import type { ComponentChildren } from "preact";
import type { Schemas } from "../api/types";
import { countryName } from "../lib/format";
import type { Loading } from "../lib/use-load";
import { deviceNames, t } from "../text";
import { Empty, Loaded } from "../ui/states";
import { Bars } from "./bars";
import { Chart, WorldMap } from "./drawings";
import { Totals } from "./totals";
import type { Compared } from "./use-report";

interface Props<Figures> {
  from: Loading<Compared<Figures>>;
  /** A further card, below the chart. */
  children: (figures: Figures) => ComponentChildren;
}

/** The statistics of a link or of a workspace. */
export function Report<Figures extends Schemas["Report"]>({ from, children }: Props<Figures>) {
  return (
    <Loaded from={from}>
      {({ present, before }) => (
        <div class="panels" aria-busy={from.isStale}>
          <div class="card whole">
            <Totals present={present} before={before} />
            {present.clicks > 0 ? (
              <div class="chart-frame">
                <Chart present={present} before={before} />
              </div>
            ) : (
              <Empty title={t.noClicks} text={t.noClicksText} />
            )}
            {present.notes.map((note) => (
              <p key={note} class="hint">
                {note}
              </p>
            ))}
          </div>
          {present.clicks > 0 && children(present)}
          {present.clicks > 0 && <Breakdowns report={present} />}
        </div>
      )}
    </Loaded>
  );
}

const deviceName = (name: string) => (deviceNames as Record<string, string>)[name] ?? name;

function Breakdowns({ report }: { report: Schemas["Report"] }) {
  return (
    <>
      <section class="card whole geography" aria-label={t.countries}>
        <div>
          <h3>{t.countries}</h3>
          <Bars rows={report.countries} total={report.clicks} nameOf={countryName} />
        </div>
        <div class="map-frame">
          <WorldMap countries={report.countries} />
          <a href="https://db-ip.com" target="_blank" rel="noreferrer">
            {t.geolocationCredit}
          </a>
        </div>
      </section>
      {(["referrers", "devices", "browsers", "systems"] as const).map((kind) => (
        <section key={kind} class="card" aria-label={t[kind]}>
          <h3>{t[kind]}</h3>
          <Bars rows={report[kind]} total={report.clicks} nameOf={kind === "devices" ? deviceName : undefined} />
        </section>
      ))}
    </>
  );
}
