import type { Link, Schemas } from "../api/types";
import { briefUrl } from "../lib/format";
import { Bars } from "../report/bars";
import { t } from "../text";

/** Clicks by where the rules sent them. Variant 0 is the link's own destination. */
export function Variants({ link, report }: { link: Link; report: Schemas["LinkReport"] }) {
  if (link.rules.length === 0) return null;
  const destinations = [{ variant: 0, long_url: link.long_url }, ...link.rules.flatMap((rule) => rule.destinations)];
  const rows = report.variants
    .map(({ variant, clicks }) => ({ name: `${variant}`, clicks }))
    .sort((a, b) => b.clicks - a.clicks);
  const nameOf = (name: string) => {
    const found = destinations.find(({ variant }) => `${variant}` === name);
    return found ? briefUrl(found.long_url) : t.earlierVariant;
  };
  return (
    <section class="card whole" aria-label={t.variants}>
      <h3>{t.variants}</h3>
      <Bars rows={rows} total={report.clicks} nameOf={nameOf} />
    </section>
  );
}
