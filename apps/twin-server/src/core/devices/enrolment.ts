import type { Bundle } from '@twinseal/envelope';
import { ApiError } from '../../base/errors.ts';
import { isObject, type JsonObject } from '../../base/json/json.ts';
import { quote } from '../../base/json/keys.ts';
import { inSlices } from '../../base/pacing.ts';
import type { Reader, Store, Transaction } from '../../storage/contract/collection.ts';
import { record as audit } from '../audit/audit.ts';
import { type Principal, requireRole } from '../identity/principal.ts';
import type { Secrets } from '../keys/wrapping.ts';
import { policies } from '../policies/record.ts';
import { provisionAt } from '../sites/placement.ts';
import type { Deletion } from '../twins/deletion.ts';
import { findThing } from '../twins/record.ts';
import { setType } from '../types/record.ts';
import { checkBrokerUrl } from './broker-address.ts';
import type { Bundles } from './bundles.ts';
import { type Credentials, drawCredentials, issue, type Particulars } from './credentials.ts';
import { Device } from './device.ts';
import { deviceRecords, isActive } from './record.ts';
import type { Registration } from './schemas.ts';

export interface Registrant extends Registration {
  /** For a device that has its key already. It runs in the transaction that stores the key. */
  readonly takeCredentials?: ((transaction: Transaction) => Credentials) | undefined;
}

interface Applicant extends Pick<Registrant, 'takeCredentials'> {
  readonly particulars: Particulars;
  readonly attributes: JsonObject;
  readonly siteId?: string | undefined;
  readonly typeId?: string | undefined;
  /** The handle of an earlier device of this id, whose thing was deleted. */
  readonly replaces: string | undefined;
}

interface Parts {
  readonly data: Store;
  readonly vault: Store;
  readonly secrets: Secrets;
  readonly bundles: Bundles;
  readonly deletion: Deletion;
}

/**
 * Registers devices, all or none. The twins are committed first and the keys after them, so a crash
 * between the two leaves plain things, which registering again adopts.
 */
export class Enrolment {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async register(principal: Principal, registrations: readonly Registration[]): Promise<Bundle[]> {
    return inSlices(await this.enrol(principal, registrations), (slice) => this.#parts.bundles.ofAll(slice));
  }

  /** `register`, for a caller that needs no bundles. */
  async enrol(principal: Principal, registrations: readonly Registrant[]): Promise<Device[]> {
    const { data } = this.#parts;
    requireRole(principal, 'operator');
    const applicants = await data.read((reader) =>
      registrations.map((registration) => this.#applicant(reader, principal, registration)),
    );
    refuseRepeats(registrations);
    const created = await data.transact((transaction) =>
      applicants.filter(({ particulars: { thingId }, attributes, siteId, typeId }) => {
        const { created } = provisionAt(transaction, principal, thingId, attributes, siteId);
        if (typeId !== undefined) setType(transaction, thingId, typeId);
        return created;
      }),
    );
    try {
      return await this.#issueKeys(principal, applicants);
    } catch (error) {
      await data.transact((transaction) => this.#withdraw(transaction, principal, created)).catch(() => {});
      throw error;
    }
  }

  #applicant(reader: Reader, principal: Principal, registration: Registrant): Applicant {
    const { thingId, attributes, suite = 'ascon-aead128', simulated = false, rotateEveryDays } = registration;
    // Loaded with the rest, or the transaction would run once more only to find it missing.
    reader.prefetch(policies, [thingId]);
    refuseRegistered(reader, thingId);
    const brokerUrl =
      registration.brokerUrl === undefined ? undefined : checkBrokerUrl(registration.brokerUrl);
    const owner = principal.subject;
    return {
      particulars: {
        thingId,
        suite,
        simulated,
        brokerUrl,
        rotateEveryDays,
        owner,
        keyHolders: [owner, 'role:admin'],
      },
      attributes: isObject(attributes) ? attributes : {},
      takeCredentials: registration.takeCredentials,
      siteId: registration.siteId,
      typeId: registration.typeId,
      replaces: reader.get(deviceRecords, thingId)?.handle,
    };
  }

  async #issueKeys(principal: Principal, applicants: readonly Applicant[]): Promise<Device[]> {
    const { vault, secrets } = this.#parts;
    const drawn: (Applicant & { credentials: Credentials })[] = await inSlices(applicants, (slice) =>
      slice.map((applicant) => ({
        ...applicant,
        credentials: drawCredentials(secrets, applicant.particulars.thingId),
      })),
    );
    return vault.transact((transaction) => {
      transaction.prefetch(
        deviceRecords,
        drawn.map(({ particulars }) => particulars.thingId),
      );
      return drawn.map(({ particulars, replaces, takeCredentials, ...fresh }) => {
        const { thingId } = particulars;
        const credentials = takeCredentials?.(transaction) ?? fresh.credentials;
        if (transaction.get(deviceRecords, thingId)?.handle !== replaces) throw alreadyRegistered(thingId);
        audit(transaction, { actor: principal.subject, action: 'device.register', thingId });
        return new Device(issue(transaction, particulars, credentials), credentials.handle, secrets);
      });
    });
  }

  /** Takes back the twins of a registration whose keys could not be stored. */
  #withdraw(transaction: Transaction, { subject }: Principal, created: readonly Applicant[]): void {
    const { deletion } = this.#parts;
    for (const { particulars, replaces } of created) {
      const { thingId } = particulars;
      if (transaction.get(deviceRecords, thingId)?.handle === replaces)
        deletion.removeTwin(transaction, thingId, subject);
    }
  }
}

/** Throws if the thing has a device, even a revoked one: only its key holders may give that a new key. */
export function refuseRegistered(reader: Reader, thingId: string): void {
  const record = reader.get(deviceRecords, thingId);
  const twin = findThing(reader, thingId);
  if (record && twin && (isActive(record) || twin.created <= record.issuedAt))
    throw alreadyRegistered(thingId);
}

function refuseRepeats(registrations: readonly Registration[]): void {
  const seen = new Set<string>();
  for (const { thingId } of registrations) {
    if (seen.has(thingId))
      throw new ApiError(400, 'devices:id.repeated', `The id ${quote(thingId)} is given twice.`);
    seen.add(thingId);
  }
}

function alreadyRegistered(thingId: string): ApiError {
  return new ApiError(
    409,
    'devices:device.conflict',
    `The device ${quote(thingId)} is registered already.`,
    'Choose another id, or download or re-issue its bundle.',
  );
}
