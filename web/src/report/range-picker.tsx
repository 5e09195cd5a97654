import { Problem } from "../api/problem";
import { changeQuery } from "../lib/address";
import { formatDays, toLocalInput } from "../lib/format";
import { t } from "../text";
import { openForm } from "../ui/dialog";
import { TextField } from "../ui/field";
import { Icon } from "../ui/icon";
import { Menu } from "../ui/menu";
import { DEFAULT_RANGE, RANGES, type Range, toPeriods, useRange } from "./range";

/** `csvUrl` gives the download of a period's raw clicks. */
export function RangePicker({ csvUrl }: { csvUrl: (query: { from?: string; to?: string }) => string }) {
  const range = useRange();
  const { from, to } = toPeriods(range).present;
  const items = RANGES.map((name) => ({
    label: t[`range_${name}`],
    isCurrent: name === range.name,
    act: () =>
      name === "custom" ? askDays(range) : changeQuery({ range: name !== DEFAULT_RANGE && name, from: null, to: null }),
  }));

  return (
    <div class="line range-picker">
      <Menu label={t.period} items={items}>
        <Icon name="clock" />
        {range.from && range.to ? formatDays(range.from, range.to) : t[`range_${range.name}`]}
        <Icon name="chevron" />
      </Menu>
      <a
        class="button quiet"
        href={csvUrl({ from, to: range.to && to })}
        download="clicks.csv"
        title={t.downloadClicks}
      >
        <Icon name="download" />
        CSV
      </a>
    </div>
  );
}

function askDays(range: Range) {
  const today = toLocalInput(new Date()).slice(0, 10);
  const day = { type: "date", min: "2000-01-01", max: today, required: true };
  openForm({
    title: t.period,
    action: t.apply,
    fields: (
      <div class="columns narrow">
        <TextField {...day} name="from" label={t.firstDay} defaultValue={range.from} />
        <TextField {...day} name="to" label={t.lastDay} defaultValue={range.to ?? today} />
      </div>
    ),
    async onSubmit({ from = "", to = "" }) {
      if (to < from) throw new Problem(t.daysReversed, 0, "to");
      changeQuery({ range: "custom", from, to });
    },
  });
}
