import type { Json } from '../../base/json/json.ts';
import { legacyRecords } from '../../core/devices/legacy-record.ts';
import { deviceRecords } from '../../core/devices/record.ts';
import { hasRole, type Principal } from '../../core/identity/principal.ts';
import { principalOf } from '../../core/identity/users.ts';
import { mayReport } from '../../core/policies/enforcer.ts';
import { Target } from '../../core/policies/resources.ts';
import { writePolicy } from '../../core/policies/write.ts';
import { Guard } from '../../core/twins/guard.ts';
import { isLive, type LiveThing, things } from '../../core/twins/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Needs } from '../feature.ts';
import type { LockoutList, PolicyCheck } from './schemas.ts';

const LOCKOUTS_SHOWN = 100;

type Parts = Needs<'data' | 'users'>;

/** Thrown to discard the transaction in which a policy was tried. */
class Tried extends Error {
  readonly check: PolicyCheck;

  constructor(check: PolicyCheck) {
    super('The policy was only tried.');
    this.check = check;
  }
}

/** Whether the user can find the thing and change its policy, and so can get any other right. */
export function controls(reader: Reader, user: Principal, twin: LiveThing): boolean {
  const guard = new Guard(reader);
  return guard.sees(user, twin) && guard.can(user, twin, 'WRITE', 'policy:/');
}

/** Writes the policy as a `PUT` would, with the same refusals, looks at who lost what, and takes it back. */
export async function checkPolicy(
  { data, users }: Parts,
  principal: Principal,
  thingId: string,
  value: Json,
): Promise<PolicyCheck> {
  const admins = users.list().map(principalOf).filter(isAdmin);
  try {
    return await data.transact((transaction): never => {
      const twin = new Guard(transaction).require(principal, thingId, 'WRITE', 'policy:/');
      const id = twin.thing.policyId;
      const before = holdsOf(transaction, principal, admins, twin);
      writePolicy(
        transaction,
        new Target({ actor: principal, method: 'PUT', id, path: [], value, headers: {} }),
      );
      throw new Tried(losses(before, holdsOf(transaction, principal, admins, twin)));
    });
  } catch (error) {
    if (error instanceof Tried) return error.check;
    throw error;
  }
}

/** The same for pointing the thing to another policy, which also takes it out of its site. */
export function checkOtherPolicy(
  { data, users }: Parts,
  principal: Principal,
  thingId: string,
  policyId: string,
): Promise<PolicyCheck> {
  const admins = users.list().map(principalOf).filter(isAdmin);
  return data.read((reader) => {
    const twin = new Guard(reader).require(principal, thingId, 'WRITE', 'thing:/policyId');
    const moved = { ...twin, thing: { ...twin.thing, policyId } };
    return losses(holdsOf(reader, principal, admins, twin), holdsOf(reader, principal, admins, moved));
  });
}

/** Whether the user, any admin and the device each have what they need. */
function holdsOf(reader: Reader, user: Principal, admins: readonly Principal[], twin: LiveThing): boolean[] {
  const { thingId, policyId } = twin.thing;
  return [
    controls(reader, user, twin),
    admins.some((admin) => controls(reader, admin, twin)),
    hasDevice(reader, thingId) && mayReport(reader, policyId, thingId),
  ];
}

function losses(before: readonly boolean[], after: readonly boolean[]): PolicyCheck {
  const [locksOutYou = false, locksOutAdmins = false, silencesDevice = false] = before.map(
    (held, index) => held && !after[index],
  );
  return { locksOutYou, locksOutAdmins, silencesDevice };
}

/** A user's own twin is out of the admins' reach on purpose, so it is listed only once nobody controls it. */
export async function listLockouts({ data, users }: Parts): Promise<LockoutList> {
  const everyone = users.list().map(principalOf);
  const admins = everyone.filter(isAdmin);
  const items: LockoutList['items'] = [];
  for await (const page of data.scan(things)) {
    const found = await data.read((reader) =>
      page.flatMap(({ key: thingId, value: twin }) => {
        if (!isLive(twin) || admins.some((admin) => controls(reader, admin, twin))) return [];
        const item = { thingId, hasDevice: hasDevice(reader, thingId) };
        return item.hasDevice || !everyone.some((user) => controls(reader, user, twin)) ? [item] : [];
      }),
    );
    if (items.push(...found) > LOCKOUTS_SHOWN) break;
  }
  return { items: items.slice(0, LOCKOUTS_SHOWN), hasMore: items.length > LOCKOUTS_SHOWN };
}

function isAdmin(user: Principal): boolean {
  return hasRole(user, 'admin');
}

function hasDevice(reader: Reader, thingId: string): boolean {
  return (reader.get(deviceRecords, thingId) ?? reader.get(legacyRecords, thingId)) !== undefined;
}
