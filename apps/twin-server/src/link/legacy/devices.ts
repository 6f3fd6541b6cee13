import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { checkKey, quote } from '../../base/json/keys.ts';
import { record as audit } from '../../core/audit/audit.ts';
import type { ChangeFeed } from '../../core/changes/feed.ts';
import { changesOf } from '../../core/changes/kind.ts';
import type { BrokerLocator } from '../../core/devices/broker-address.ts';
import { drawHandle } from '../../core/devices/credentials.ts';
import {
  eraseLegacyKey,
  type LegacyRecord,
  legacyKeyPurpose,
  legacyRecords,
} from '../../core/devices/legacy-record.ts';
import { linkStatuses } from '../../core/devices/link-status.ts';
import { requireKeyHolder } from '../../core/devices/permissions.ts';
import { deviceRecords, isActive } from '../../core/devices/record.ts';
import { hasRole, type Principal, requireRole } from '../../core/identity/principal.ts';
import type { Secrets } from '../../core/keys/wrapping.ts';
import { Guard } from '../../core/twins/guard.ts';
import { provisionTwin } from '../../core/twins/provision.ts';
import { findThing, things } from '../../core/twins/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { collect } from '../../storage/contract/scan.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { legacyNonces } from './nonces.ts';
import type { ImportedLegacyDevice, LegacyDevice, NewLegacyDevice } from './schemas.ts';

const MAX_TOPICS = 32;
const PLAIN_TOPIC = /^(?!\$)[^\p{Cc}\p{Cs}+#]+$/u;

const WARNINGS = {
  fixed: [
    'This device uses one nonce for every message, so a replay cannot be told from a new reading.',
    'Secrecy is weakened too: the broker sees when messages repeat, and can work out the start of one from another.',
  ],
  'per-message': [
    'A message that the broker held back is taken as new, and commands are neither confirmed nor timed.',
  ],
};
const COMMON_WARNING =
  'The broker sees its thing id. Readings are not acknowledged, and the key cannot be rotated.';

type Parts = Pick<Foundation, 'data' | 'vault' | 'settings'> & {
  readonly changes: ChangeFeed;
  readonly secrets: Secrets;
  readonly brokerAddress: BrokerLocator;
};

/** The devices that were let in with the older, weaker format, one by one. */
export class LegacyDevices {
  readonly #parts: Parts;
  readonly #byHandle = new Map<string, LegacyRecord>();
  /** How many devices publish on each topic. */
  readonly topics = new Map<string, number>();

  constructor(parts: Parts) {
    this.#parts = parts;
    for (const record of parts.vault.all(legacyRecords).values()) this.#index(record, 1);
    parts.changes.follow(changesOf(legacyRecords), 'all', ({ before, after }) => {
      if (before) this.#index(before, -1);
      if (after) this.#index(after, 1);
    });
  }

  byHandle(handle: string): LegacyRecord | undefined {
    return this.#byHandle.get(handle);
  }

  byThingId(thingId: string): LegacyRecord | undefined {
    return this.#parts.vault.get(legacyRecords, thingId);
  }

  list(principal: Principal): Promise<LegacyDevice[]> {
    const { data, vault } = this.#parts;
    return data.read((reader) => {
      const guard = new Guard(reader);
      const records = [...vault.all(legacyRecords).values()];
      return records.filter(({ thingId }) => guard.sees(principal, reader.get(things, thingId))).map(viewOf);
    });
  }

  get(principal: Principal, thingId: string): Promise<LegacyDevice> {
    return this.#parts.data.read((reader) => this.#view(reader, principal, thingId));
  }

  #view(reader: Reader, principal: Principal, thingId: string): LegacyDevice {
    const record = this.byThingId(thingId);
    if (record && new Guard(reader).sees(principal, reader.get(things, thingId))) return viewOf(record);
    throw new ApiError(
      404,
      'legacy:device.notfound',
      `${quote(thingId)} is not a legacy device, or you may not read it.`,
    );
  }

  /** The twin is committed first, so a crash leaves a plain thing, which importing again adopts. */
  async import(principal: Principal, request: NewLegacyDevice): Promise<ImportedLegacyDevice> {
    const { data, vault, settings, secrets, brokerAddress } = this.#parts;
    const { thingId, variant = 'ascon-128', fixedNonce, feature = 'sensor', mapping = {} } = request;
    requireRole(principal, 'operator');
    checkTargets(feature, mapping);
    const topic = this.#topic(principal, request.topic, 'up');
    const commandTopic = this.#topic(principal, request.commandTopic, 'down');
    if (topic === commandTopic) throw invalid('The topic and the command topic must differ.');
    if (!this.topics.has(topic) && this.topics.size >= MAX_TOPICS) {
      throw invalid(`Legacy devices use ${MAX_TOPICS} topics already.`);
    }
    await data.transact((transaction) => {
      refuseTaken(transaction, principal, thingId);
      provisionTwin(transaction, principal, thingId);
      transaction.write(linkStatuses, thingId, {});
    });

    const handle = drawHandle(thingId);
    const password = randomBytes(16).toString('base64url');
    const key = secrets.wrap(legacyKeyPurpose(handle), Buffer.from(request.key, 'hex'));
    const passwordHash = hashOf(password).toString('hex');
    const particulars = {
      thingId,
      handle,
      variant,
      key,
      fixedNonce,
      passwordHash,
      feature,
      mapping,
      topic,
      commandTopic,
    };
    const view = await vault.transact((transaction) => {
      const record = { ...particulars, importedAt: transaction.now, owner: principal.subject };
      refuseTaken(transaction, principal, thingId);
      transaction.write(legacyRecords, thingId, record);
      audit(transaction, { actor: principal.subject, action: 'legacy.import', thingId });
      return viewOf(record);
    });
    if (settings.brokerUrl !== undefined) return view;
    return { ...view, login: { url: brokerAddress.locate().url, username: handle, password } };
  }

  async remove(principal: Principal, thingId: string): Promise<void> {
    await this.#parts.vault.transact((transaction) => {
      this.#view(transaction, principal, thingId);
      new Guard(transaction).require(principal, thingId, 'WRITE', 'thing:/');
      eraseLegacyKey(transaction, principal.subject, thingId);
    });
  }

  /** For a thing that is being deleted. */
  async forget(actor: string, thingId: string): Promise<void> {
    const { vault } = this.#parts;
    const buckets = await collect(vault, legacyNonces, { prefix: `${thingId}/` });
    if (!this.byThingId(thingId) && buckets.length === 0) return;
    await vault.transact((transaction) => {
      eraseLegacyKey(transaction, actor, thingId);
      for (const { key } of buckets) transaction.write(legacyNonces, key, null);
    });
  }

  /** After its key is erased. Without a link status the thing shows as having no device. */
  dropStatus(thingId: string): Promise<void> {
    return this.#parts.data.transact((transaction) => {
      const hasDevice = transaction.get(legacyRecords, thingId) ?? transaction.get(deviceRecords, thingId);
      if (!hasDevice && transaction.get(linkStatuses, thingId))
        transaction.write(linkStatuses, thingId, null);
    });
  }

  /** A chosen topic makes the server read and publish anywhere on the broker, so it is an admin's choice. */
  #topic(principal: Principal, chosen: string | undefined, way: 'up' | 'down'): string {
    const { topicPrefix } = this.#parts.settings;
    const usual = `${topicPrefix}/legacy/${way}`;
    if (chosen === undefined || chosen === usual) return usual;
    if (!hasRole(principal, 'admin')) {
      throw new ApiError(
        403,
        'legacy:topic.notallowed',
        `Only an admin may choose a topic other than ${usual}.`,
      );
    }
    if (!PLAIN_TOPIC.test(chosen) || chosen.startsWith(`${topicPrefix}/`)) {
      throw invalid(
        `A topic has no wildcard or control character, and starts with neither $ nor ${topicPrefix}/.`,
      );
    }
    return chosen;
  }

  #index(record: LegacyRecord, change: 1 | -1): void {
    if (change > 0) this.#byHandle.set(record.handle, record);
    else this.#byHandle.delete(record.handle);
    const users = (this.topics.get(record.topic) ?? 0) + change;
    if (users > 0) this.topics.set(record.topic, users);
    else this.topics.delete(record.topic);
  }
}

export function hasPassword(record: LegacyRecord, password: string): boolean {
  return timingSafeEqual(hashOf(password), Buffer.from(record.passwordHash, 'hex'));
}

function hashOf(password: string): Buffer {
  return createHash('sha256').update(password).digest();
}

function viewOf({
  thingId,
  variant,
  fixedNonce,
  feature,
  mapping,
  topic,
  commandTopic,
  importedAt,
}: LegacyRecord): LegacyDevice {
  const nonces = fixedNonce === undefined ? 'per-message' : 'fixed';
  return {
    thingId,
    variant,
    nonces,
    feature,
    mapping,
    topic,
    commandTopic: nonces === 'fixed' ? undefined : commandTopic,
    importedAt,
    warnings: [...WARNINGS[nonces], COMMON_WARNING],
  };
}

function checkTargets(feature: string, mapping: Record<string, string>): void {
  checkKey(feature);
  for (const target of Object.values(mapping)) {
    const path = target.split('/');
    if (path.length < 2 || path.length > 8)
      throw invalid(`${quote(target)} is not of the form feature/property.`);
    path.forEach(checkKey);
  }
}

function refuseTaken(reader: Reader, principal: Principal, thingId: string): void {
  const device = reader.get(deviceRecords, thingId);
  if (!reader.get(legacyRecords, thingId) && !isActive(device)) {
    // A new key for a revoked device is a re-issue by other means, unless its thing has been deleted since.
    const twin = findThing(reader, thingId);
    if (device && twin && twin.created <= device.issuedAt) requireKeyHolder(principal, device);
    return;
  }
  throw new ApiError(
    409,
    'legacy:device.conflict',
    `${quote(thingId)} has a device already.`,
    'Remove or revoke that one first.',
  );
}

function invalid(message: string): ApiError {
  return new ApiError(400, 'legacy:device.invalid', message);
}
