import { setTimeout as sleep } from "node:timers/promises";

/** Repeats `attempt` until it stops throwing, and returns its result. The long default is for a loaded machine. */
export async function eventually(attempt, { seconds = 20 } = {}) {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(25);
  }
}

/** Starts `count` calls of `task(index)` at once, and returns their results in order. */
export function inParallel(count, task) {
  return Promise.all(Array.from({ length: count }, (_, index) => task(index)));
}

/** How often each value stands in `values`. */
export function tally(values) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}
