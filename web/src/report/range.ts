import { oneOf, useAddress } from "../lib/address";
import { timeZone } from "../lib/format";

export const RANGES = ["1h", "24h", "7d", "30d", "90d", "365d", "all", "custom"] as const;
export const DEFAULT_RANGE = "30d";
// The API's limit.
const MOST_STEPS_WITH_UNIQUES = 400;

/** As the address holds it. `from` and `to` are the first and last day of a custom one. */
export interface Range {
  name: (typeof RANGES)[number];
  from?: string;
  to?: string;
}

export interface Period {
  from?: string;
  to?: string;
  interval: "minute" | "hour" | "day";
  tz: string;
  series?: "uniques";
}

export function useRange(): Range {
  const { range, from, to } = useAddress().query;
  const name = oneOf(RANGES, range) ?? DEFAULT_RANGE;
  if (name !== "custom") return { name };
  return midnight(from) <= midnight(to) ? { name, from, to } : { name: DEFAULT_RANGE };
}

const midnight = (day?: string) => new Date(`${day}T00:00`);

// By the viewer's calendar, whose days are not all 24 hours long.
function shift(time: Date, steps: number, interval: Period["interval"]): Date {
  const shifted = new Date(time);
  if (interval === "day") shifted.setDate(time.getDate() + steps);
  else shifted.setTime(time.getTime() + steps * (interval === "hour" ? 3_600_000 : 60_000));
  return shifted;
}

/** The period that a range means now, and the one before it, which ends as far into its last step. */
export function toPeriods(range: Range, now = new Date()): { present: Period; before?: Period } {
  if (range.name === "all") return { present: { interval: "day", tz: timeZone } };
  const { from, to, steps, step } = range.name === "custom" ? customSpan(range, now) : recentSpan(range.name, now);
  const interval = step === "day" && steps <= 2 ? "hour" : step;
  const period = (start: Date, end: Date): Period => ({
    from: start.toISOString(),
    to: end.toISOString(),
    interval,
    tz: timeZone,
  });
  return {
    present: { ...period(from, to), series: steps <= MOST_STEPS_WITH_UNIQUES ? "uniques" : undefined },
    before: period(shift(from, -steps, step), shift(to, -steps, step)),
  };
}

function recentSpan(name: Exclude<Range["name"], "all" | "custom">, now: Date) {
  const step: Period["interval"] = name === "1h" ? "minute" : name === "24h" ? "hour" : "day";
  const steps = name === "1h" ? 60 : Number.parseInt(name, 10);
  const lastStep = new Date(now);
  lastStep.setHours(step === "day" ? 0 : now.getHours(), step === "minute" ? now.getMinutes() : 0, 0, 0);
  return { from: shift(lastStep, 1 - steps, step), to: now, steps, step };
}

function customSpan(range: Range, now: Date) {
  const from = midnight(range.from);
  const end = shift(midnight(range.to), 1, "day");
  const steps = Math.round((end.getTime() - from.getTime()) / 86_400_000);
  return { from, to: from < now && now < end ? now : end, steps, step: "day" as const };
}
