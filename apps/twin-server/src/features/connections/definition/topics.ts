import { ApiError } from '../../../base/errors.ts';
import { quote } from '../../../base/json/keys.ts';
import type { Actor } from '../../../core/entities/actor.ts';
import { Selection } from '../../../core/signals/selection.ts';

const KINDS = [
  'things/twin/events',
  'things/live/messages',
  'things/live/commands',
  'things/live/events',
  'policies/announcements',
  'connections/announcements',
] as const;

/** One entry of a target's `topics`. */
export interface Subscription {
  readonly kind: (typeof KINDS)[number];
  readonly selection: Selection;
}

export function parseSubscription(text: string, reader: Actor): Subscription {
  const [name, query] = text.split(/\?(.*)/s);
  const kind = KINDS.find((each) => `_/_/${each}` === name);
  if (kind !== undefined) return { kind, selection: new Selection(reader, new URLSearchParams(query)) };
  throw new ApiError(
    400,
    'connectivity:topic.invalid',
    `${quote(text)} is not a topic that a target can take.`,
    `The topics are ${KINDS.map((each) => `_/_/${each}`).join(', ')}.`,
  );
}
