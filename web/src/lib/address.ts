import { Store, useStore } from "./store";

export type Query = Record<string, string | number | boolean | null | undefined>;

/** The path of the setting `url`, which this script is served under. */
export const BASE = new URL(import.meta.url).pathname.replace(/\/admin\/assets\/[^/]*$/, "");
export const ROOT = `${BASE}/admin`;

function read() {
  const root = location.pathname.startsWith(ROOT) ? ROOT : "/admin";
  const path = location.pathname.slice(root.length).replace(/\/$/, "") || "/";
  return { path, query: Object.fromEntries(new URLSearchParams(location.search)), fragment: location.hash.slice(1) };
}

const address = new Store(read());
addEventListener("popstate", () => address.set(read()));

/** The view's path below /admin, its query and its fragment. */
export const useAddress = () => useStore(address);

/** Leaves out what is empty. */
export function toSearch(query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value || value === 0 ? [[name, `${value}`]] : []));
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

export function navigate(to: string, { replace = false } = {}): void {
  const before = address.get().path;
  history[replace ? "replaceState" : "pushState"](null, "", ROOT + to);
  address.set(read());
  if (address.get().path !== before) scrollTo(0, 0);
}

export function changeQuery(changes: Query, options?: { replace: boolean }): void {
  const { path, query } = address.get();
  navigate(path + toSearch({ ...query, ...changes }), options);
}

/** A value from the address, if it is one of the choices. */
export function oneOf<Choice extends string>(choices: readonly Choice[], value?: string): Choice | undefined {
  return choices.find((choice) => choice === value);
}
