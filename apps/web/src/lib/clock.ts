import { useSyncExternalStore } from 'react';

const listeners = new Set<() => void>();
let now = Date.now();

setInterval(() => {
  now = Date.now();
  for (const listener of listeners) listener();
}, 1000);

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Something that depends on the time. One timer serves all, and only a changed result renders. */
export function useClock<Result extends string | number | boolean>(read: (now: number) => Result): Result {
  return useSyncExternalStore(subscribe, () => read(now));
}
