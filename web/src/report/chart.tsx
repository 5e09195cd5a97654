import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { formatNumber } from "../lib/format";
import { t } from "../text";
import { chartOptions, formatStep, type Line } from "./chart-options";
import type { Compared } from "./use-report";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

function toLines({ present, before }: Compared): Line[] {
  const lines: Line[] = [
    { kind: "clicks", label: t.clicks, values: present.series.map(({ clicks }) => clicks) },
    { kind: "uniques", label: t.uniques, values: present.series.map(({ uniques }) => uniques ?? null) },
  ];
  if (before?.interval === present.interval) {
    lines.push({
      kind: "before",
      label: t.periodBefore,
      values: present.series.map((_, at) => before.series[at]?.clicks ?? null),
    });
  }
  return lines.filter(({ values }) => values.some(Boolean));
}

/** The pointer or the arrow keys pick a step, whose figures the legend shows. */
export function Chart(report: Compared) {
  const { series, interval } = report.present;
  const lines = toLines(report);
  const times = series.map(({ start }) => Date.parse(start) / 1000);
  const [picked, setPicked] = useState<number>();
  const { host, pointAt } = usePlot(times, lines, interval, setPicked);

  const at = Math.min(picked ?? Number.POSITIVE_INFINITY, times.length - 1);
  const when = formatStep(times[at] ?? 0, interval);
  const figures = lines.map(({ values }) => formatNumber(values[at] ?? 0));

  function onKeyDown(event: KeyboardEvent) {
    const step = STEPS[event.key];
    if (step) pointAt(Math.max(0, Math.min(at + step, times.length - 1)));
  }

  return (
    <>
      <div
        ref={host}
        class="chart"
        role="slider"
        tabIndex={0}
        aria-label={t.clicksOverTime}
        aria-valuemin={0}
        aria-valuemax={times.length - 1}
        aria-valuenow={at}
        aria-valuetext={[when, ...lines.map(({ label }, index) => `${label} ${figures[index]}`)].join(", ")}
        onKeyDown={onKeyDown}
      />
      <div class="legend">
        {lines.map(({ kind, label }, index) => (
          <span key={kind} data-line={kind}>
            {label} {picked !== undefined && <b>{figures[index]}</b>}
          </span>
        ))}
        {picked !== undefined && <time>{when}</time>}
      </div>
    </>
  );
}

function usePlot(
  times: number[],
  lines: Line[],
  interval: Compared["present"]["interval"],
  onPick: (at?: number) => void,
) {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>();
  const data: uPlot.AlignedData = [times, ...lines.map(({ values }) => values)];

  useLayoutEffect(() => {
    const element = host.current;
    if (!element) return;
    const made = new uPlot(chartOptions(element, lines, interval, onPick), data, element);
    plot.current = made;
    const resizing = new ResizeObserver(() =>
      made.setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    resizing.observe(element);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    scheme.onchange = () => made.redraw();
    return () => {
      scheme.onchange = null;
      resizing.disconnect();
      made.destroy();
    };
  }, [interval, lines.map(({ kind }) => kind).join()]);

  useLayoutEffect(() => plot.current?.setData(data), [JSON.stringify(data)]);

  const pointAt = (at: number) => plot.current?.setCursor({ left: plot.current.valToPos(times[at] ?? 0, "x"), top: 0 });
  return { host, pointAt };
}
