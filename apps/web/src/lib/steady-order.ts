import { useState } from 'react';

/** Keeps items where they first appeared, with new ones on top, so that no row jumps under the pointer. */
export function useSteadyOrder<Item extends { id: string }>(items: Item[]): Item[] {
  const [order, setOrder] = useState<string[]>([]);
  const present = new Set(items.map(({ id }) => id));
  const fresh = [...present].filter((id) => !order.includes(id));
  if (fresh.length > 0) setOrder([...fresh, ...order.filter((id) => present.has(id))]);
  return items.toSorted((a, b) => order.indexOf(a.id) - order.indexOf(b.id));
}
