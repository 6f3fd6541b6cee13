import { randomBytes } from 'node:crypto';
import { groupTopic, MAX_GROUPS } from '@twinseal/envelope';
import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { deviceRecords, isActive } from '../../core/devices/record.ts';
import { hasRole, type Principal, requireRole } from '../../core/identity/principal.ts';
import type { Secrets } from '../../core/keys/wrapping.ts';
import { policies } from '../../core/policies/record.ts';
import { Guard } from '../../core/twins/guard.ts';
import { things } from '../../core/twins/record.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { dealt, expiryOf, type GroupMember, type GroupRecord, groupRecords, type Undealt } from './record.ts';
import { DEFAULT_SEED_HOURS, type Group, MAX_MEMBERS, type NewGroup } from './schemas.ts';

const MAX_GROUP_COUNT = 1000;

type Parts = Pick<Foundation, 'vault' | 'settings'> & {
  readonly secrets: Secrets;
};

/** Who is in which group. Every change of members deals a new seed in the same transaction. */
export class Groups {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  list(principal: Principal, thingId?: string): Promise<Group[]> {
    const { vault } = this.#parts;
    return vault.read((reader) =>
      [...vault.all(groupRecords).values()]
        .map((group) => this.#view(reader, principal, group))
        .filter((group) => isVisible(group) && (thingId === undefined || group.members.includes(thingId)))
        .sort((a, b) => a.name.localeCompare(b.name)),
    );
  }

  get(principal: Principal, name: string): Promise<Group> {
    return this.#parts.vault.read((reader) => {
      const record = reader.get(groupRecords, name);
      const group = record && this.#view(reader, principal, record);
      if (!group || !isVisible(group)) throw notFound(name);
      return group;
    });
  }

  create(
    principal: Principal,
    { name, members = [], seedHours = DEFAULT_SEED_HOURS }: NewGroup,
  ): Promise<Group> {
    const { vault } = this.#parts;
    requireRole(principal, 'operator');
    return vault.transact((transaction) => {
      if (transaction.get(groupRecords, name))
        throw conflict('name.taken', `The group ${quote(name)} exists already.`);
      if (vault.all(groupRecords).size >= MAX_GROUP_COUNT) {
        throw conflict('limit.reached', `There are ${MAX_GROUP_COUNT} groups already.`);
      }
      transaction.prefetch(things, members);
      transaction.prefetch(policies, members);
      transaction.prefetch(deviceRecords, members);
      audit(transaction, {
        actor: principal.subject,
        action: 'group.create',
        target: name,
        detail: { members },
      });
      return this.#deal(transaction, principal, {
        name,
        groupId: randomBytes(8).toString('hex'),
        owner: principal.subject,
        seedHours,
        epoch: 0,
        members: members.map((thingId) => this.#admit(transaction, principal, thingId)),
      });
    });
  }

  join(principal: Principal, name: string, thingId: string): Promise<Group> {
    return this.#parts.vault.transact((transaction) => {
      const group = this.#managed(transaction, principal, name);
      if (group.members.some((member) => member.thingId === thingId))
        return this.#view(transaction, principal, group);
      if (group.members.length >= MAX_MEMBERS)
        throw conflict('limit.reached', `A group has at most ${MAX_MEMBERS} members.`);
      const members = [...group.members, this.#admit(transaction, principal, thingId)];
      audit(transaction, { actor: principal.subject, action: 'group.join', target: name, thingId });
      return this.#deal(transaction, principal, { ...group, members });
    });
  }

  /** Whoever controls a device may take it out of any group. */
  leave(principal: Principal, name: string, thingId: string): Promise<Group> {
    return this.#parts.vault.transact((transaction) => {
      const found = transaction.get(groupRecords, name);
      const isMember = found?.members.some((member) => member.thingId === thingId);
      const controls = new Guard(transaction).can(
        principal,
        transaction.get(things, thingId),
        'WRITE',
        'thing:/',
      );
      const group = found && isMember && controls ? found : this.#managed(transaction, principal, name);
      if (!isMember)
        throw new ApiError(404, 'groups:member.notfound', `${quote(thingId)} is not in this group.`);
      const members = group.members.filter((member) => member.thingId !== thingId);
      audit(transaction, { actor: principal.subject, action: 'group.leave', target: name, thingId });
      return this.#deal(transaction, principal, { ...group, members });
    });
  }

  dealAgain(principal: Principal, name: string): Promise<Group> {
    return this.#parts.vault.transact((transaction) => {
      const group = this.#managed(transaction, principal, name);
      audit(transaction, { actor: principal.subject, action: 'group.deal', target: name });
      return this.#deal(transaction, principal, group);
    });
  }

  remove(principal: Principal, name: string): Promise<void> {
    return this.#parts.vault.transact((transaction) => {
      this.#managed(transaction, principal, name);
      audit(transaction, { actor: principal.subject, action: 'group.delete', target: name });
      transaction.write(groupRecords, name, null);
    });
  }

  #deal(transaction: Transaction, principal: Principal, group: Undealt): Group {
    const next = dealt(group, transaction, this.#parts.secrets, transaction.now);
    transaction.write(groupRecords, next.name, next);
    return this.#view(transaction, principal, next);
  }

  /** A member acts on what the others say and shows them its own state, so adding one takes both rights. */
  #admit(transaction: Transaction, principal: Principal, thingId: string): GroupMember {
    const { vault } = this.#parts;
    const guard = new Guard(transaction);
    guard.require(principal, thingId, 'WRITE', 'thing:/');
    guard.require(principal, thingId, 'READ', 'thing:/features');
    const device = transaction.get(deviceRecords, thingId);
    if (!isActive(device))
      throw conflict('device.missing', `${quote(thingId)} has no sealed device, or it is revoked.`);
    const joined = [...vault.all(groupRecords).keys()].filter((name) =>
      transaction.get(groupRecords, name)?.members.some((member) => member.thingId === thingId),
    );
    if (joined.length >= MAX_GROUPS)
      throw conflict('limit.reached', `${quote(thingId)} is in ${MAX_GROUPS} groups already.`);
    return { thingId, handle: device.handle, keyVersion: device.key.version, joinedAt: transaction.now };
  }

  #managed(transaction: Transaction, principal: Principal, name: string): GroupRecord {
    const record = transaction.get(groupRecords, name);
    const group = record && this.#view(transaction, principal, record);
    if (!record || !group || !isVisible(group)) throw notFound(name);
    if (group.mayManage) return record;
    throw new ApiError(
      403,
      'groups:group.notmodifiable',
      "Only the group's owner or an admin may change it.",
    );
  }

  #view(reader: Reader, principal: Principal, group: GroupRecord): Group {
    const { settings } = this.#parts;
    const guard = new Guard(reader);
    const { name, owner, suite, epoch, dealtAt, seedHours } = group;
    const members = group.members.map(({ thingId }) => thingId);
    return {
      name,
      topic: groupTopic(settings.topicPrefix, group.groupId),
      owner,
      members: members.filter((thingId) => guard.sees(principal, reader.get(things, thingId))),
      memberCount: members.length,
      suite,
      epoch,
      dealtAt,
      expiresAt: expiryOf(group),
      seedHours,
      mayManage: hasRole(principal, owner === principal.subject ? 'operator' : 'admin'),
    };
  }
}

function isVisible({ mayManage, members }: Group): boolean {
  return mayManage || members.length > 0;
}

function notFound(name: string): ApiError {
  return new ApiError(
    404,
    'groups:group.notfound',
    `The group ${quote(name)} does not exist, or you may not see it.`,
  );
}

function conflict(code: string, message: string): ApiError {
  return new ApiError(409, `groups:${code}`, message);
}
