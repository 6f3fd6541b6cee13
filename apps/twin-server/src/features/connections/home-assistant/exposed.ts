import { namespaceOf } from '../../../base/ids/ids.ts';
import { VisibleThing } from '../../../core/fleet/visible-thing.ts';
import { Rights } from '../../../core/policies/rights.ts';
import { Guard } from '../../../core/twins/guard.ts';
import { findThing } from '../../../core/twins/record.ts';
import type { Reader } from '../../../storage/contract/collection.ts';
import { type Entity, entitiesOf } from './entities.ts';
import type { Setup } from './setup.ts';

/** A thing as Home Assistant has it. */
export interface Exposed {
  readonly visible: VisibleThing;
  readonly entities: readonly Entity[];
}

export function covers({ namespaces }: Setup, thingId: string): boolean {
  return namespaces?.includes(namespaceOf(thingId)) ?? true;
}

/** Undefined for a thing that is gone, hidden or left out. */
export function exposed(reader: Reader, setup: Setup, thingId: string): Exposed | undefined {
  const guard = new Guard(reader);
  const twin = covers(setup, thingId) ? findThing(reader, thingId) : undefined;
  if (!guard.sees(setup.reader, twin)) return undefined;
  const visible = new VisibleThing(reader, twin, guard.rights(setup.reader, twin).readThing);
  const operator = setup.operator ? guard.rights(setup.operator, twin) : Rights.NONE;
  return { visible, entities: entitiesOf(visible, operator) };
}
