import { timingSafeEqual } from 'node:crypto';
import { downTopic, handleOfUpTopic, upTopic } from '@twinseal/envelope';
import type { Binding } from '../../link/bindings/binding.ts';
import type { Needs } from '../feature.ts';
import type { Labels } from './labels.ts';
import { labelRecords } from './record.ts';

/** Lets a board that waits to be claimed connect without raising events. Its frames are dropped unopened. */
export function waitingBoards({ settings, vault }: Needs<'settings' | 'vault'>, labels: Labels): Binding {
  const prefix = settings.topicPrefix;
  return {
    filters: () => [],
    receive(topic) {
      const waiting = vault.all(labelRecords);
      return waiting.size > 0 && waiting.has(handleOfUpTopic(prefix, topic) ?? '');
    },
    login(handle) {
      const password = labels.passwordOf(handle);
      if (password === undefined) return undefined;
      return {
        uplink: upTopic(prefix, handle),
        check(given) {
          const [a, b] = [Buffer.from(given), Buffer.from(password)];
          return a.length === b.length && timingSafeEqual(a, b) ? 'accepted' : 'auth-failure';
        },
        onPublish: () => 'deny',
        mayRead: (topic) => topic === downTopic(prefix, handle),
      };
    },
    addressee: () => undefined,
    isActive: () => false,
  };
}
