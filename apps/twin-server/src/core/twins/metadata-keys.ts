import { isObject, type Json } from '../../base/json/json.ts';
import { forEachLeaf, getAt, type Path } from '../../base/json/pointer.ts';
import { invalidHeader } from '../entities/headers.ts';

const PROPERTY_GROUPS = ['properties', 'desiredProperties'];

/**
 * The paths from the thing's root that a metadata key stands for. The key is relative to `base`, and
 * its wildcards range over what `thing` has.
 */
export function expandMetadataKey(header: string, key: Path, base: Path, thing: Json): Path[] {
  const full = [...base, ...key];
  if (!key.slice(0, -1).includes('*')) return [full];

  const amongFeatures = base[0] === 'features' && base.length <= 2;
  if (key[0] === '*' && key[1] !== '*' && !amongFeatures) {
    const paths: Path[] = [];
    forEachLeaf(
      getAt(thing, base) ?? {},
      (path, leaf) => isObject(leaf) || paths.push([...base, ...path, ...key.slice(1)]),
    );
    return paths;
  }

  const reach = base.length === 0 || amongFeatures ? wildcardReach(full) : 0;
  if (reach === 0 || full.length <= reach || full[reach] === '*') {
    throw invalidHeader(
      header,
      'free of wildcards but for those that stand for a feature, a property or an attribute',
    );
  }
  let paths: Path[] = [base];
  for (const name of full.slice(base.length, reach)) {
    paths = paths.flatMap((path) =>
      (name === '*' ? keysAt(thing, path) : [name]).map((next) => [...path, next]),
    );
  }
  return paths.map((path) => [...path, ...full.slice(reach)]);
}

/** How many keys of the path name a part of the thing, and so may be wildcards. */
function wildcardReach([section, id, group = '']: Path): number {
  if (section === 'attributes' && id === '*') return 2;
  if (section !== 'features') return 0;
  if (group === 'definition') return 3;
  return PROPERTY_GROUPS.includes(group) ? 4 : 0;
}

function keysAt(thing: Json, path: Path): string[] {
  const value = getAt(thing, path);
  return isObject(value) ? Object.keys(value) : [];
}
