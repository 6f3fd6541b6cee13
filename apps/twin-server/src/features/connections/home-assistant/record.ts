import { type Index, largeRecords } from '../../../storage/contract/collection.ts';
import type { Store } from '../../../storage/contract/store.ts';

/** What one connection may have left on its broker about one thing. It is stored before it is published. */
export interface Retained {
  readonly topics: readonly string[];
  /** Discovery topics that were cleared, perhaps while Home Assistant was away, and when. */
  readonly withdrawn: Readonly<Record<string, number>>;
}

export const byConnection: Index<Retained> = {
  name: 'connection',
  terms: (_retained, key) => [key.slice(key.indexOf('/') + 1)],
};

/** By `thingId/connectionId`. It outlasts its thing, until the broker has been told. */
export const retainedTopics = largeRecords<Retained>('home-assistant-topics', { indexes: [byConnection] });

/** By thing id, then by command topic: the time in the last command that was taken, in Unix ms. */
export const commandTimes = largeRecords<Readonly<Record<string, number>>>('home-assistant-commands');

export async function forgetRetained(data: Store, connectionId: string): Promise<void> {
  for await (const page of data.scan(retainedTopics, { index: byConnection, equals: connectionId })) {
    await data.transact((transaction) => {
      for (const { key } of page) transaction.write(retainedTopics, key, null);
    });
  }
}
