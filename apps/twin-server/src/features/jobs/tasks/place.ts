import { place } from '../../../core/sites/placement.ts';
import type { Task } from './task.ts';

export function placeTask(siteId: string | null): Task {
  return {
    follows: [],
    resource: 'thing:/',
    start:
      async (actor, { thingId }) =>
      (transaction) => {
        place(transaction, actor, thingId, siteId);
        return { thingId, state: 'acknowledged' };
      },
    check: (_reader, item) => item,
  };
}
