import type { DeviceType, SettingValue, TypeContent, TypeProperty } from '@twinseal/server/api/types';
import { send } from '../../lib/api.ts';
import { FieldError, type Fields } from '../../lib/form.ts';

export const VALUE_TYPES = ['number', 'boolean', 'string'] as const;

export const idOf = ({ feature, property }: TypeProperty): string => `${feature}/${property}`;

export function save(
  { id, name, properties, commands }: DeviceType,
  change: Partial<TypeContent>,
): Promise<DeviceType> {
  return send('PUT', '/api/fleet/types/{id}', {
    path: { id },
    body: { name, properties, commands, ...change },
  });
}

/** Puts `item` in the place of `old`, or at the end. Without `item`, `old` goes. */
export function replaced<Item>(items: Item[], old: Item | undefined, item?: Item): Item[] {
  const added = item ? [item] : [];
  return old ? items.flatMap((each) => (each === old ? added : [each])) : [...items, ...added];
}

/** Undefined for an empty field. */
export function settingOf(
  fields: Fields,
  name: string,
  type: TypeProperty['type'],
): SettingValue | undefined {
  const text = fields.optional(name);
  if (text === undefined || type === 'string') return text;
  if (type === 'number' && Number.isFinite(Number(text))) return Number(text);
  if (type === 'boolean' && (text === 'true' || text === 'false')) return text === 'true';
  throw new FieldError(name, type === 'number' ? 'Give a number.' : 'Give true or false.');
}

/** Lines such as `true = Open`. */
export function pairsOf(fields: Fields, name: string): [string, string][] {
  return fields.lines(name).map((line) => {
    const [, key, value] = /^(.+?)\s*=\s*(.+)$/.exec(line) ?? [];
    if (key === undefined || value === undefined)
      throw new FieldError(name, `"${line}" needs an = and a word on each side.`);
    return [key, value];
  });
}

export function pairsText(pairs: Record<string, string> = {}): string {
  return Object.entries(pairs)
    .map(([key, value]) => `${key} = ${value}`)
    .join('\n');
}
