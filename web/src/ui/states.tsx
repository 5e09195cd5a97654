import type { ComponentChildren } from "preact";
import type { Loading } from "../lib/use-load";
import type { Pages } from "../lib/use-pages";
import { t } from "../text";
import { Button } from "./button";

interface EmptyProps {
  title: string;
  text?: string;
  children?: ComponentChildren;
}

export function Empty({ title, text, children }: EmptyProps) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {text && <p>{text}</p>}
      {children}
    </div>
  );
}

/** Shows data once it is there. When a refresh fails, the error stands above the last data. */
export function Loaded<Data>({ from, children }: { from: Loading<Data>; children: (data: Data) => ComponentChildren }) {
  const { data, problem, isStale, reload } = from;
  return (
    <>
      {problem && !isStale && (
        <div class="notice" role="alert">
          <p>{problem.message}</p>
          <Button onClick={reload}>{t.tryAgain}</Button>
        </div>
      )}
      {data === undefined
        ? isStale && <div class="skeleton" role="progressbar" aria-label={t.loading} />
        : children(data)}
    </>
  );
}

interface ListProps<Item> {
  from: Pages<Item>;
  empty?: ComponentChildren;
  /** Gives an `li`. */
  children: (item: Item) => ComponentChildren;
}

export function PagedList<Item>({ from, empty, children }: ListProps<Item>) {
  return (
    <Loaded from={from}>
      {({ items, next_cursor }) => (
        <>
          {items.length > 0 && (
            <ul class="rows" aria-busy={from.isStale}>
              {items.map(children)}
            </ul>
          )}
          {items.length === 0 && !next_cursor && empty}
          {next_cursor && (
            <div class="list-end">
              <Button onClick={from.loadMore}>{t.showMore}</Button>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}
