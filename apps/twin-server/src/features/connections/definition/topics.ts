import { ApiError } from '../../../base/errors.ts';
import { quote } from '../../../base/json/keys.ts';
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

/** Its filter has no limit a second, since a backlog is read at full speed. */
export function parseSubscription(text: string): Subscription {
  const [name, query] = text.split(/\?(.*)/s);
  const kind = KINDS.find((each) => `_/_/${each}` === name);
  if (kind !== undefined) return { kind, selection: new Selection(undefined, new URLSearchParams(query)) };
  throw new ApiError(
    400,
    'connectivity:topic.invalid',
    `${quote(text)} is not a topic that a target can take.`,
    `The topics are ${KINDS.map((each) => `_/_/${each}`).join(', ')}.`,
  );
}
