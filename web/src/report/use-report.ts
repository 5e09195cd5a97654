import type { Schemas } from "../api/types";
import { type Loading, useLoad, useRefresh } from "../lib/use-load";
import { Chart } from "./drawings";
import { type Period, toPeriods, useRange } from "./range";

export interface Compared<Figures = Schemas["Report"]> {
  present: Figures;
  before?: Figures;
}

/** The figures of the address's range and of the period before it, kept fresh. */
export function useReport<Figures>(load: (period: Period) => Promise<Figures>): Loading<Compared<Figures>> {
  const range = useRange();
  const report = useLoad(async () => {
    // Beside the figures, not after them.
    Chart.preload();
    const periods = toPeriods(range);
    const [present, before] = await Promise.all([load(periods.present), periods.before && load(periods.before)]);
    return { present, before };
  }, range);
  useRefresh(report);
  return report;
}
