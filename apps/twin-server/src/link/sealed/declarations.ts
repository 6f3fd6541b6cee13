import type { Declaration } from '@twinseal/envelope';
import { isObject, type JsonObject } from '../../base/json/json.ts';
import type { DesiredRefusal } from '../../core/devices/link-schemas.ts';
import type { LinkStatus } from '../../core/devices/link-status.ts';

const MAX_REFUSALS = 64;
const MAX_REASON_LENGTH = 200;

/** Fills in the protocol's defaults, so that no reader has to know them. */
export function sortDeclarations(items: readonly Declaration[]): Pick<LinkStatus, 'properties' | 'commands'> {
  return {
    properties: items
      .filter((item) => 'property' in item)
      .map((item) => ({ ...item, type: item.type ?? 'number', writable: item.writable ?? false })),
    commands: items
      .filter((item) => 'command' in item)
      .map((item) => ({ ...item, parameters: item.parameters ?? {} })),
  };
}

/** A device's refusals as a list. A property inside a map is named by its path. */
export function listRefusals(refusals: JsonObject): DesiredRefusal[] {
  const below = (feature: string, path: string[], value: unknown): DesiredRefusal[] => {
    if (isObject(value))
      return Object.entries(value).flatMap(([key, item]) => below(feature, [...path, key], item));
    const reason = typeof value === 'string' ? value.slice(0, MAX_REASON_LENGTH) : 'No reason was given.';
    return [{ feature, property: path.join('/'), reason }];
  };
  return Object.entries(refusals)
    .flatMap(([feature, value]) => below(feature, [], value))
    .slice(0, MAX_REFUSALS);
}
