import { giveType } from '../../../core/devices/give-type.ts';
import type { Task } from './task.ts';

export function typeTask(typeId: string | null): Task {
  return {
    follows: [],
    resource: 'thing:/',
    start:
      async (actor, { thingId }) =>
      (transaction) => {
        giveType(transaction, actor, thingId, typeId);
        return { thingId, state: 'acknowledged' };
      },
    check: (_reader, item) => item,
  };
}
