import { api, fileUrl } from "../api/client";
import { useLoad, useRefresh } from "../lib/use-load";
import { keyOf, linkAddress } from "../links/link-name";
import { ShortUrl } from "../links/link-parts";
import { Clicks, Destination } from "../links/link-row";
import { t } from "../text";
import { Anchor } from "../ui/anchor";
import { PageHeading } from "../ui/parts";
import { Loaded } from "../ui/states";
import { toPeriods, useRange } from "./range";
import { RangePicker } from "./range-picker";
import { Report } from "./report";
import { useReport } from "./use-report";

export function Overview() {
  const report = useReport((query) => api.get("/v1/stats", { query }));
  return (
    <>
      <PageHeading
        title={t.overview}
        actions={<RangePicker csvUrl={(query) => fileUrl("/v1/stats/clicks", { query })} />}
      />
      <Report from={report}>{() => <TopLinks />}</Report>
    </>
  );
}

function TopLinks() {
  const range = useRange();
  const top = useLoad(() => {
    const { from, to } = toPeriods(range).present;
    return api.get("/v1/stats/top", { query: { from, to } });
  }, range);
  useRefresh(top);

  return (
    <section class="card whole" aria-label={t.topLinks}>
      <h3>{t.topLinks}</h3>
      <Loaded from={top}>
        {({ items }) => (
          <ol class="top-links">
            {items.map((link) => (
              <li key={keyOf(link)}>
                <div class="row-text">
                  <Anchor to={linkAddress(link)} class="clip">
                    <ShortUrl link={link} />
                  </Anchor>
                  <Destination link={link} />
                </div>
                <Clicks count={link.clicks} />
              </li>
            ))}
          </ol>
        )}
      </Loaded>
    </section>
  );
}
