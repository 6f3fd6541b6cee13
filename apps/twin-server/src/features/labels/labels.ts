import { createHash, randomBytes } from 'node:crypto';
import { enrolledKey, keyPairFrom } from '@twinseal/envelope';
import { ApiError } from '../../base/errors.ts';
import { clock } from '../../base/time/clock.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { checkBrokerUrl } from '../../core/devices/broker-address.ts';
import type { Registrant } from '../../core/devices/enrolment.ts';
import { keyPurpose, passwordPurpose } from '../../core/devices/record.ts';
import { seesFleet } from '../../core/events/views.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Needs } from '../feature.ts';
import { type LabelRecord, labelRecords } from './record.ts';
import type { Claim, Claimed, Enrolment, LabelList, LabelRequest } from './schemas.ts';

/** Every server holds them all. */
const MAX_UNCLAIMED = 10_000;

export type LabelParts = Needs<'settings' | 'vault' | 'secrets' | 'bundles' | 'enrolment' | 'transport'>;

/** People type a code in either case, with or without its dashes. */
function digestOf(code: string): string {
  return createHash('sha256')
    .update(code.toUpperCase().replace(/[^0-9A-Z]/g, ''))
    .digest('hex');
}

/** Boards that made their own key, from their labelling to their claim. */
export class Labels {
  readonly #parts: LabelParts;

  constructor(parts: LabelParts) {
    this.#parts = parts;
  }

  /** An unclaimed board is at no site, so only those who look after the whole fleet see it. */
  list(principal: Principal): LabelList {
    if (!seesFleet(principal)) return { items: [] };
    const items = this.#all().map(({ handle, labelledAt }) => ({ handle, labelledAt }));
    return { items: items.sort((a, b) => b.labelledAt - a.labelledAt) };
  }

  /** The same request again gets the same answer. */
  async add({ subject }: Principal, request: LabelRequest): Promise<Enrolment> {
    const earlier = this.#withCode(request.code);
    if (earlier?.publicKey === request.publicKey) return this.#enrolmentOf(earlier);
    if (earlier)
      throw new ApiError(409, 'labels:code.conflict', 'Another board has this code.', 'Draw a new one.');
    if (this.#parts.vault.all(labelRecords).size >= MAX_UNCLAIMED) {
      const message = `${MAX_UNCLAIMED} boards wait to be claimed, which is the most.`;
      throw new ApiError(409, 'labels:limit.reached', message, 'Claim or discard some.');
    }
    const record = this.#agree(request);
    await this.#parts.vault.transact((transaction) => {
      transaction.write(labelRecords, record.handle, record);
      audit(transaction, { actor: subject, action: 'label.add', detail: { handle: record.handle } });
    });
    return this.#enrolmentOf(record);
  }

  /** Registers the board as a device. A label can be claimed once. */
  async claim(principal: Principal, { code, ...registration }: Claim): Promise<Claimed> {
    const record = this.#withCode(code);
    if (!record) throw noSuchCode();
    const { handle, suite, brokerUrl, password } = record;
    const { thingId } = registration;
    const takeCredentials: Registrant['takeCredentials'] = (transaction) => {
      if (!transaction.get(labelRecords, handle)) throw noSuchCode();
      transaction.write(labelRecords, handle, null);
      audit(transaction, { actor: principal.subject, action: 'label.claim', thingId, detail: { handle } });
      const key = { version: 1, wrapped: record.key, since: transaction.now };
      return { handle, key, password, issuedAt: transaction.now, ownKey: true };
    };
    await this.#parts.enrolment.enrol(principal, [{ ...registration, suite, brokerUrl, takeCredentials }]);
    // A board that reconnects says hello at once.
    this.#parts.transport.kick(handle);
    return { thingId, handle };
  }

  async discard(principal: Principal, handle: string): Promise<void> {
    const { subject } = principal;
    await this.#parts.vault.transact((transaction) => {
      if (!seesFleet(principal) || !transaction.get(labelRecords, handle))
        throw new ApiError(
          404,
          'labels:label.notfound',
          'No board that you may see waits under this handle.',
        );
      transaction.write(labelRecords, handle, null);
      audit(transaction, { actor: subject, action: 'label.discard', detail: { handle } });
    });
    this.#parts.transport.kick(handle);
  }

  /** The broker password of a board that waits, or undefined. */
  passwordOf(handle: string): string | undefined {
    const record = this.#parts.vault.all(labelRecords).get(handle);
    return record && this.#password(record);
  }

  #all(): LabelRecord[] {
    return [...this.#parts.vault.all(labelRecords).values()];
  }

  #withCode(code: string): LabelRecord | undefined {
    const digest = digestOf(code);
    return this.#all().find(({ codeDigest }) => codeDigest === digest);
  }

  #password({ handle, password }: LabelRecord): string {
    return this.#parts.secrets.unwrap(passwordPurpose(handle), password).toString('base64url');
  }

  #agree({ publicKey, code, suite = 'ascon-aead128', brokerUrl }: LabelRequest): LabelRecord {
    const { secrets } = this.#parts;
    const handle = randomBytes(8).toString('hex');
    const own = keyPairFrom(randomBytes(32));
    const devicePublic = Buffer.from(publicKey, 'hex');
    const key = enrolledKey('server', own, { handle, suite, serverPublic: own.publicKey, devicePublic });
    if (!key) throw new ApiError(400, 'labels:key.invalid', 'That is not a usable X25519 public key.');
    return {
      handle,
      codeDigest: digestOf(code),
      suite,
      publicKey,
      serverPublic: Buffer.from(own.publicKey).toString('hex'),
      key: secrets.wrap(keyPurpose(handle, 1), key),
      password: secrets.wrap(passwordPurpose(handle), randomBytes(18)),
      brokerUrl: brokerUrl === undefined ? undefined : checkBrokerUrl(brokerUrl),
      labelledAt: clock.now(),
    };
  }

  #enrolmentOf(record: LabelRecord): Enrolment {
    const { bundles, settings } = this.#parts;
    const { handle, suite, serverPublic, brokerUrl } = record;
    const broker = bundles.brokerFor({ handle, password: this.#password(record) }, brokerUrl);
    return { handle, suite, serverPublic, broker, dashboardUrl: settings.publicUrl ?? null };
  }
}

function noSuchCode(): ApiError {
  return new ApiError(
    404,
    'labels:code.notfound',
    'No board with this code waits to be claimed.',
    'Check the code. A label can be claimed once, on the server that made it.',
  );
}
