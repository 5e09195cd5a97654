import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside the component tree. */
export class Store<Value> {
  readonly listeners = new Set<(value: Value) => void>();
  #value: Value;

  constructor(value: Value) {
    this.#value = value;
  }

  get(): Value {
    return this.#value;
  }

  set(value: Value): void {
    this.#value = value;
    for (const listener of this.listeners) listener(value);
  }
}

export function useStore<Value>(store: Store<Value>): Value {
  const [, render] = useState(store.get());
  useLayoutEffect(() => {
    store.listeners.add(render);
    return () => store.listeners.delete(render);
  }, [store]);
  return store.get();
}
