import type { JsonObject } from '../../base/json/json.ts';
import { getAt } from '../../base/json/pointer.ts';

/** Where a thing stands, for the messages about it. */
export interface Site {
  /** Alerts of one site share a message. */
  readonly name: string | undefined;
  /** Undefined for the server's own. */
  readonly timeZone: string | undefined;
  /** Mail addresses that get its alerts, besides those of the channel. */
  readonly recipients: string[];
}

/** A thing's site is its attribute `site`. */
export function siteOf(thing: JsonObject | undefined): Site {
  const name = getAt(thing, ['attributes', 'site']);
  return {
    name: typeof name === 'string' ? name.slice(0, 120) : undefined,
    timeZone: undefined,
    recipients: [],
  };
}
