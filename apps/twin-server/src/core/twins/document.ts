import { namespaceOf } from '../../base/ids/ids.ts';
import type { JsonObject } from '../../base/json/json.ts';
import type { LiveThing } from './record.ts';

/** A thing with the fields that Ditto shows only on request, for selectors, filters and conditions. */
export function withHiddenFields(record: LiveThing): JsonObject {
  const document: JsonObject = {
    ...record.thing,
    _namespace: namespaceOf(record.thing.thingId),
    _revision: record.revision,
    _created: new Date(record.created).toISOString(),
    _modified: new Date(record.modified).toISOString(),
  };
  if (record.metadata !== null) document._metadata = record.metadata;
  return document;
}
