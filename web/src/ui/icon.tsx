// Strokes on a grid of 20.
const PATHS = {
  back: "M16 10H4m5-5-5 5 5 5",
  check: "m4 10.5 4 4 8-9",
  chevron: "m6 8 4 4 4-4",
  clock: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14m0 3.5V10l2.5 2",
  close: "m5 5 10 10m0-10L5 15",
  copy: "M8.5 7h7A1.5 1.5 0 0 1 17 8.5v7a1.5 1.5 0 0 1-1.5 1.5h-7A1.5 1.5 0 0 1 7 15.5v-7A1.5 1.5 0 0 1 8.5 7M13 4.5A1.5 1.5 0 0 0 11.5 3h-7A1.5 1.5 0 0 0 3 4.5v7A1.5 1.5 0 0 0 4.5 13",
  download: "M10 3v10M6 9l4 4 4-4M4 17h12",
  edit: "m13.5 3.5 3 3L7 16l-4 1 1-4z",
  gauge: "M4 15a7 7 0 1 1 12 0m-6-4 3-3",
  link: "m8 12 4-4M9 6l1.5-1.5a3.5 3.5 0 0 1 5 5L14 11m-3 3-1.5 1.5a3.5 3.5 0 0 1-5-5L6 9",
  lock: "M5 9h10v8H5zm2 0V6a3 3 0 0 1 6 0v3",
  more: "M4 10h1m4.5 0h1m4.5 0h1",
  plus: "M10 4v12M4 10h12",
  search: "M9 3.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11m4 9.5 4 4",
  split: "M10 17v-6L4 5m6 6 6-6M4 9V5h4m4 0h4v4",
  up: "M10 16V4M5 9l5-5 5 5",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
