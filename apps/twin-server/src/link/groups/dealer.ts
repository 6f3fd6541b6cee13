import type { Membership } from '@twinseal/envelope';
import { clock } from '../../base/time/clock.ts';
import { record as audit } from '../../core/audit/audit.ts';
import type { ChangeFeed } from '../../core/changes/feed.ts';
import { changesOf } from '../../core/changes/kind.ts';
import { deviceRecords, isActive } from '../../core/devices/record.ts';
import type { Secrets } from '../../core/keys/wrapping.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { dealt, expiryOf, type GroupMember, type GroupRecord, groupRecords, seedPurpose } from './record.ts';

/** Knows which seeds each device is due, and deals again when a seed ages or a member's key changes. */
export class Dealer {
  readonly #stores: Pick<Foundation, 'vault'>;
  readonly #changes: ChangeFeed;
  readonly #secrets: Secrets;
  readonly #byHandle = new Map<string, readonly GroupRecord[]>();

  constructor(stores: Pick<Foundation, 'vault'>, changes: ChangeFeed, secrets: Secrets) {
    this.#changes = changes;
    this.#stores = stores;
    this.#secrets = secrets;
    for (const group of stores.vault.all(groupRecords).values()) this.#index(undefined, group);
    changes.follow(changesOf(groupRecords), 'all', ({ before, after }) => this.#index(before, after));
  }

  groupsOf(handle: string): readonly GroupRecord[] {
    return this.#byHandle.get(handle) ?? [];
  }

  memberships(handle: string): Membership[] {
    return this.groupsOf(handle).map((group) => {
      const { groupId, name, epoch, suite } = group;
      const seed = this.#secrets.unwrap(seedPurpose(group), group.seed);
      return { groupId, name, epoch, suite, seed, expires: expiryOf(group) };
    });
  }

  /** Calls `listener`, on every server, for each device that gained or lost a seed. */
  onDealt(listener: (handle: string) => void): void {
    this.#changes.follow(changesOf(groupRecords), 'all', ({ before, after }) => {
      const members = [...(before?.members ?? []), ...(after?.members ?? [])];
      for (const handle of new Set(members.map((member) => member.handle))) listener(handle);
    });
  }

  /** Safe to run on several servers at once: the transaction looks again. */
  async renew(groups: Iterable<GroupRecord> = this.#stores.vault.all(groupRecords).values()): Promise<void> {
    const { vault } = this.#stores;
    const candidates = [...groups];
    const due = await vault.read((reader) =>
      candidates.filter((group) => this.#isDue(reader, group, clock.now())),
    );
    if (due.length === 0) return;
    await vault.transact((transaction) => {
      for (const { name } of due) {
        const group = transaction.get(groupRecords, name);
        if (!group || !this.#isDue(transaction, group, transaction.now)) continue;
        const members = group.members.flatMap((member) => this.#standing(transaction, member) ?? []);
        transaction.write(
          groupRecords,
          name,
          dealt({ ...group, members }, transaction, this.#secrets, transaction.now),
        );
        audit(transaction, { actor: 'server', action: 'group.deal', target: name });
      }
    });
  }

  /** Renewing at half-life leaves members the other half for working without the server. */
  #isDue(reader: Reader, group: GroupRecord, now: number): boolean {
    // A seed that was dealt while the clock was ahead would otherwise last that much longer.
    const aged = Math.abs(now - group.dealtAt) >= (expiryOf(group) - group.dealtAt) / 2;
    return aged || group.members.some((member) => this.#standing(reader, member) !== member);
  }

  /** A revoked device has left. A re-issued one stays, unless it is a new thing under an old id. */
  #standing(reader: Reader, member: GroupMember): GroupMember | undefined {
    const device = reader.get(deviceRecords, member.thingId);
    if (!isActive(device)) return undefined;
    const current = { ...member, handle: device.handle, keyVersion: device.key.version };
    if (current.handle === member.handle) return current.keyVersion === member.keyVersion ? member : current;
    const created = findThing(reader, member.thingId)?.created ?? Number.POSITIVE_INFINITY;
    return created <= member.joinedAt ? current : undefined;
  }

  #index(before: GroupRecord | undefined, after: GroupRecord | undefined): void {
    for (const { handle } of before?.members ?? []) {
      const others = this.groupsOf(handle).filter((group) => group.name !== before?.name);
      if (others.length > 0) this.#byHandle.set(handle, others);
      else this.#byHandle.delete(handle);
    }
    if (after)
      for (const { handle } of after.members) this.#byHandle.set(handle, [...this.groupsOf(handle), after]);
  }
}
