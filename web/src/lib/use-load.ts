import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Problem, toProblem } from "../api/problem";

export interface Loading<Data> {
  data?: Data;
  problem?: Problem;
  /** The data is still that of earlier inputs. */
  isStale: boolean;
  /** Loads again, and shows the present data meanwhile. */
  reload(): Promise<void>;
  update(change: (data: Data) => Data): void;
}

interface State<Data> {
  key?: string;
  data?: Data;
  problem?: Problem;
}

/** Runs `load` whenever `inputs` change. A reply that a later one or an update has overtaken is dropped. */
export function useLoad<Data>(load: () => Promise<Data>, inputs: unknown = null): Loading<Data> {
  const key = JSON.stringify(inputs);
  const [state, setState] = useState<State<Data>>({});
  const latest = useRef({ load, key, turn: 0 }).current;
  Object.assign(latest, { load, key });

  async function reload() {
    const { key } = latest;
    const turn = ++latest.turn;
    const outcome = await latest.load().then(
      (data) => ({ data }),
      (error) => ({ problem: toProblem(error) }),
    );
    if (turn === latest.turn) setState((old) => ({ key, data: old.key === key ? old.data : undefined, ...outcome }));
  }

  function update(change: (data: Data) => Data) {
    setState((old) => {
      if (old.data === undefined || old.key !== latest.key) return old;
      latest.turn++;
      return { key: old.key, data: change(old.data) };
    });
  }

  useLayoutEffect(() => void reload(), [key]);
  return { data: state.data, problem: state.problem, isStale: state.key !== key, reload, update };
}

/** Reloads every few seconds while the tab is in view, one call at a time. */
export function useRefresh(
  { reload, isStale }: Pick<Loading<unknown>, "reload" | "isStale">,
  isWanted = true,
  seconds = 5,
): void {
  const isOn = isWanted && !isStale;
  useEffect(() => {
    if (!isOn) return;
    let isBusy = false;
    const refresh = async () => {
      if (document.hidden || isBusy) return;
      isBusy = true;
      await reload();
      isBusy = false;
    };
    const timer = setInterval(refresh, seconds * 1000);
    document.addEventListener("visibilitychange", refresh);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", refresh);
    };
  }, [isOn, seconds]);
}
