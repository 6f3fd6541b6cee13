import { splitPath } from '../../base/json/pointer.ts';

/** Where a feature's property, which may be nested as in `wind/speed`, lies in a thing. */
export function propertyPath({ feature, property }: { feature: string; property: string }): string[] {
  return ['features', feature, 'properties', ...splitPath(property)];
}
