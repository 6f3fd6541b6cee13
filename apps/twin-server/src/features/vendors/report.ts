import { isObject } from '../../base/json/json.ts';
import { formatPointer, type Path } from '../../base/json/pointer.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { ResourceType } from '../../core/policies/record.ts';
import type { Scope } from '../../core/policies/scope.ts';
import { Guard, viewThing } from '../../core/twins/guard.ts';
import type { LiveThing } from '../../core/twins/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { AccessReport, Extent, ResourceAccess } from './schemas.ts';

const TYPES: ResourceType[] = ['thing', 'message', 'policy'];

/** What `user` can see and do on a thing, by the same guard that enforces it. `caller` is who gets the answer. */
export function reportAccess(
  reader: Reader,
  caller: Principal,
  user: Principal,
  record: LiveThing,
): AccessReport {
  const guard = new Guard(reader);
  const rights = guard.rights(user, record);
  const callerRights = guard.rights(caller, record);
  const { features, policyId } = viewThing(callerRights.readThing, record.thing);
  // These paths reveal the policy's rules, so they need READ on the policy.
  const showsRules = guard.can(caller, record, 'READ', 'policy:/');

  const resources = TYPES.flatMap((type): ResourceAccess[] => {
    const held = type === 'policy' ? guard.policyRights(user, record) : rights;
    const [read, write] = [held.scope('READ', type), held.scope('WRITE', type)];
    const ids = type !== 'policy' && isObject(features) ? Object.keys(features) : [];
    const paths = [
      [],
      ...ids.map((id) => ['features', id]),
      ...(showsRules ? [read, write].flatMap((scope) => turns(scope)) : []),
    ];
    return [...new Map(paths.map((path) => [`${type}:${formatPointer(path)}`, path]))]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([resource, path]) => ({
        resource,
        read: extentOf(read.at(path)),
        write: extentOf(write.at(path)),
      }));
  });

  const view = rights.readThing.any
    ? viewThing(callerRights.readThing, viewThing(rights.readThing, record.thing))
    : null;
  const report: AccessReport = { user: user.name, resources, view, until: rights.until };
  return typeof policyId === 'string' ? { ...report, policyId } : report;
}

function extentOf({ all, any }: Scope): Extent {
  if (all) return 'all';
  return any ? 'some' : 'none';
}

/** The paths at which a permission starts or stops to hold. */
function turns(scope: Scope, path: Path = []): Path[] {
  return [...scope.exceptions].flatMap(([key, below]) => [
    ...(below.here === scope.here ? [] : [[...path, key]]),
    ...turns(below, [...path, key]),
  ]);
}
