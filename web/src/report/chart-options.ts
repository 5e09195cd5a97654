import type uPlot from "uplot";
import { formatCompact, formatDate, formatTime } from "../lib/format";
import { locale } from "../text";
import type { Period } from "./range";

export interface Line {
  kind: "clicks" | "uniques" | "before";
  label: string;
  values: (number | null)[];
}

type Interval = Period["interval"];

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const times = (unit: number, factors: number[]) => factors.map((factor) => factor * unit);
const DAY_TICKS = times(DAY, [1, 2, 3, 5, 7, 15, 30, 60, 90, 180, 365, 730, 1825]);
const HOUR_TICKS = [...times(HOUR, [1, 2, 3, 6, 12]), ...DAY_TICKS];
const TICKS = { day: DAY_TICKS, hour: HOUR_TICKS, minute: [...times(MINUTE, [1, 5, 10, 15, 30]), ...HOUR_TICKS] };
const WHOLE_TICKS = Array.from({ length: 12 }, (_, power) => times(10 ** power, [1, 2, 5])).flat();

export const formatStep = (seconds: number, interval: Interval) =>
  (interval === "day" ? formatDate : formatTime)(seconds * 1000);

function formatTicks(ticks: number[], gap: number): string[] {
  const parts: Intl.DateTimeFormatOptions =
    gap < DAY
      ? { timeStyle: "short" }
      : gap < 30 * DAY
        ? { month: "short", day: "numeric" }
        : { month: "short", year: "numeric" };
  const { format } = new Intl.DateTimeFormat(locale, parts);
  return ticks.map((seconds) => format(seconds * 1000));
}

// A canvas knows no custom properties, so each is resolved through an element, at every draw.
function token(host: HTMLElement, name: string) {
  return () => {
    host.style.color = `var(--${name})`;
    return getComputedStyle(host).color;
  };
}

export function chartOptions(
  host: HTMLElement,
  lines: Line[],
  interval: Interval,
  onPick: (at?: number) => void,
): uPlot.Options {
  const axis = {
    stroke: token(host, "muted"),
    font: `12px ${getComputedStyle(host).fontFamily}`,
    ticks: { show: false },
  };
  return {
    width: host.clientWidth,
    height: host.clientHeight,
    padding: [12, 20, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    scales: { y: { range: (_plot, _least, most) => [0, Math.max(4, most * 1.08)] } },
    axes: [
      {
        ...axis,
        size: 28,
        space: 72,
        grid: { show: false },
        incrs: TICKS[interval],
        values: (_plot, ticks, _axis, _space, gap) => formatTicks(ticks, gap),
      },
      {
        ...axis,
        size: 48,
        space: 32,
        grid: { stroke: token(host, "line"), width: 1 },
        incrs: WHOLE_TICKS,
        values: (_plot, ticks) => ticks.map(formatCompact),
      },
    ],
    series: [
      {},
      ...lines.map(({ kind, values }) => ({
        stroke: token(host, `line-${kind}`),
        width: kind === "clicks" ? 2 : 1.25,
        fill: kind === "clicks" ? token(host, "area") : undefined,
        dash: kind === "before" ? [4, 4] : undefined,
        points: { show: values.length === 1, size: 8 },
      })),
    ],
    hooks: { setCursor: [({ cursor }) => onPick(cursor.idx ?? undefined)] },
  };
}
