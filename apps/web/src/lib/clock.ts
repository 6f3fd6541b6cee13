import { useSyncExternalStore } from 'react';

const listeners = new Set<() => void>();
// A Date header is whole seconds and arrives late, so a small difference means nothing.
const TOLERANCE_MS = 10_000;

let offset = 0;
let now = Date.now();

/** Times come from the server, so "3 min ago" is reckoned by its clock when the browser's is wrong. */
export function noteServerDate(header: string | null): void {
  const difference = Date.parse(header ?? '') - Date.now();
  if (Math.abs(difference - offset) > TOLERANCE_MS)
    offset = Math.abs(difference) > TOLERANCE_MS ? difference : 0;
}

export function serverNow(): number {
  return Date.now() + offset;
}

setInterval(() => {
  now = serverNow();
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
