import type { JsonObject } from '../../base/json/json.ts';
import { getAt } from '../../base/json/pointer.ts';
import { lineageOf, type SiteRecord } from '../../core/sites/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';

/** Where a thing stands, for the messages about it. */
export interface Site {
  /** Alerts of one site share a message. */
  readonly key: string;
  readonly name: string | undefined;
  /** Undefined for the server's own. */
  readonly timeZone: string | undefined;
  /** Mail addresses that get its alerts, besides those of the channel. */
  readonly recipients: string[];
}

/** For a thing that is at no site, its attribute `site` names one. `thing` is what the message may tell of it. */
export function siteFor(reader: Reader, site: SiteRecord | undefined, thing: JsonObject | undefined): Site {
  if (site) {
    const recipients = new Set(lineageOf(reader, site.id).flatMap(({ recipients }) => recipients));
    return { key: `id ${site.id}`, name: site.name, timeZone: site.timeZone, recipients: [...recipients] };
  }
  const attribute = getAt(thing, ['attributes', 'site']);
  const name = typeof attribute === 'string' ? attribute.slice(0, 120) : undefined;
  return { key: `name ${name ?? ''}`, name, timeZone: undefined, recipients: [] };
}
