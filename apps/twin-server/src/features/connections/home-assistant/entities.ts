import type { Json } from '../../../base/json/json.ts';
import { getAt, type Path } from '../../../base/json/pointer.ts';
import type { DeclaredCommand, DeclaredProperty } from '../../../core/devices/link-schemas.ts';
import type { VisibleThing } from '../../../core/fleet/visible-thing.ts';
import type { Rights } from '../../../core/policies/rights.ts';
import { messagePath } from '../../../core/signals/address.ts';
import { propertyPath } from '../../../core/twins/property-path.ts';
import { desiredPath, idOf } from '../../../core/types/record.ts';

type ValueType = DeclaredProperty['type'];

/** What operating an entity does: it sets a desired value, or sends a command with at most one parameter. */
export type Control =
  | { readonly kind: 'desire'; readonly type: ValueType; readonly path: Path }
  | {
      readonly kind: 'command';
      readonly type?: ValueType;
      readonly path: Path;
      readonly command: string;
      readonly parameter?: string;
    };

export interface Entity {
  /** Unique in its thing: `feature/property`, or `/command`. */
  readonly key: string;
  readonly component: 'sensor' | 'binary_sensor' | 'switch' | 'number' | 'text' | 'button';
  readonly name: string;
  /** The property that it shows. */
  readonly shown?: DeclaredProperty | undefined;
  readonly control?: Control | undefined;
}

const SENSORS = { number: 'sensor', boolean: 'binary_sensor', string: 'sensor' } as const;
const CONTROLS = { number: 'number', boolean: 'switch', string: 'text' } as const;

/** A thing's entities, from what it declares. `operator` has the rights of the source that takes commands. */
export function entitiesOf(visible: VisibleThing, operator: Rights): Entity[] {
  const { properties, commands } = visible.description;
  const readable = new Map(
    properties.filter((each) => visible.scope.at(propertyPath(each)).all).map((each) => [idOf(each), each]),
  );
  const controls = commands.flatMap((command) => commandEntity(command, readable, operator) ?? []);
  const operated = new Set(controls.map(({ shown }) => shown));
  const others = [...readable].filter(([, property]) => !operated.has(property));
  return [...others.map(([key, property]) => propertyEntity(key, property, operator)), ...controls];
}

/** What the device reports; for a setting that it does not report, what it should be. */
export function shownValue({ scope, twin }: VisibleThing, property: DeclaredProperty): Json | undefined {
  const reported = getAt(twin.thing, propertyPath(property));
  const desired = desiredPath(idOf(property));
  const fallsBack = reported === undefined && property.writable && scope.at(desired).all;
  return fallsBack ? getAt(twin.thing, desired) : reported;
}

function propertyEntity(key: string, shown: DeclaredProperty, operator: Rights): Entity {
  const { type, writable, label } = shown;
  const name = label ?? key.replaceAll('/', ' ');
  const path = desiredPath(key);
  if (!writable || !operator.writeThing.at(path).all) return { key, component: SENSORS[type], name, shown };
  return { key, component: CONTROLS[type], name, shown, control: { kind: 'desire', type, path } };
}

function commandEntity(
  { command, label, parameters, shows = '' }: DeclaredCommand,
  readable: ReadonlyMap<string, DeclaredProperty>,
  operator: Rights,
): Entity | undefined {
  const [first, ...more] = Object.entries(parameters);
  const path = messagePath({ box: 'inbox' }, command);
  if (more.length > 0 || !operator.scope('WRITE', 'message').at(path).all) return undefined;
  const entity = { key: `/${command}`, name: label ?? command };
  if (first === undefined)
    return { ...entity, component: 'button', control: { kind: 'command', path, command } };
  const [parameter, type] = first;
  const shown = readable.get(shows);
  return {
    ...entity,
    component: CONTROLS[type],
    shown: shown?.type === type ? shown : undefined,
    control: { kind: 'command', type, path, command, parameter },
  };
}
