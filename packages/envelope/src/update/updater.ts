import { fromHex, toHex } from '../bytes.ts';
import type { DeviceExtension, SessionLink } from '../device/extensions.ts';
import type { ExtensionMessage } from '../wire/extensions.ts';
import { Download, LONGEST_WAIT_MS, shortestWait } from './download.ts';
import type { UpdateHost, UpdateRecord } from './host.ts';
import {
  type AttemptState,
  type Chunk,
  type Offer,
  readChunk,
  readOffer,
  reportItems,
  UPDATE_WIRE,
} from './messages.ts';
import { releaseKeyId } from './release-key.ts';
import { type Manifest, openStatement } from './statements.ts';

const { up, down } = UPDATE_WIRE;
const SAVE_EVERY_BYTES = 128 * 1024;
const NEVER = Number.POSITIVE_INFINITY;

/** A device's side of updates. It has no trial boot: an image counts as installed once it is handed over. */
export class Updater implements DeviceExtension {
  readonly ability = UPDATE_WIRE.deviceAbility;
  readonly downlinks = Object.values(down);
  readonly #host: UpdateHost;
  #record: UpdateRecord;
  /** The session of the latest ack. */
  #link: SessionLink | undefined;
  #download: Download | undefined;
  #serial = 0;
  #isReportDue = false;
  #reportAgainAt = NEVER;
  #reportWait = 0;

  constructor(host: UpdateHost) {
    this.#host = host;
    const key = toHex(host.releaseKey);
    const stored = host.load();
    // Another key from the device's owner outranks whatever the earlier one signed.
    const fresh = { givenKey: key, key, securityVersion: 0, attempt: 0, state: 'idle', offset: 0 } as const;
    this.#record = stored?.givenKey === key ? stored : { ...fresh, version: stored?.version ?? '' };
  }

  get dueAt(): number {
    return Math.min(this.#reportAgainAt, this.#download?.dueAt ?? NEVER);
  }

  /** Whether the server has had its say, and nothing is left to load or to report. */
  get isSettled(): boolean {
    return this.#link !== undefined && !this.#isReportDue && this.dueAt === NEVER;
  }

  acknowledged(link: SessionLink): void {
    if (link === this.#link) return;
    this.#link = link;
    this.#download = undefined;
    this.#reportAgainAt = NEVER;
    this.#isReportDue = (link.serverAbilities & UPDATE_WIRE.serverAbility) !== 0;
  }

  receive(link: SessionLink, { number, items }: ExtensionMessage): void {
    if (number === down.offer) this.#consider(link, readOffer(items));
    else if (number === down.chunk) this.#store(readChunk(items));
    else this.#isReportDue = true;
  }

  tick(link: SessionLink): void {
    if (link !== this.#link) {
      // The new session's first ack was lost. What was offered and asked in the old one no longer holds.
      this.#download = undefined;
      this.#reportAgainAt = NEVER;
    }
    if (this.#isReportDue) {
      this.#isReportDue = false;
      this.#serial++;
      this.#link = link;
      this.#report(link, shortestWait(link));
    } else if (link.now() >= this.#reportAgainAt) {
      this.#report(link, Math.min(2 * this.#reportWait, LONGEST_WAIT_MS));
    }
    this.#download?.pull();
  }

  #report(link: SessionLink, wait: number): void {
    const { board, version = this.#record.version } = this.#host;
    const keyId = releaseKeyId(fromHex(this.#record.key));
    this.#reportWait = wait;
    this.#reportAgainAt = link.now() + wait;
    link.send(
      up.report,
      reportItems({ ...this.#record, serial: this.#serial, board, version, build: '', keyId }),
    );
  }

  #consider(link: SessionLink, { serial, attempt, signed }: Offer): void {
    if (serial !== this.#serial || this.#reportAgainAt === NEVER) return;
    this.#reportAgainAt = NEVER;
    if (signed.length === 0) {
      // What was loaded stays, in case the same image is offered again.
      if (this.#record.state === 'loading') this.#change({ attempt: 0, state: 'idle' });
      return;
    }
    if (attempt === 0 || attempt !== this.#record.attempt) this.#judge(attempt, signed);
    const { state, manifest, offset } = this.#record;
    if (state !== 'loading' || !manifest || attempt !== this.#record.attempt) return;
    this.#download ??= new Download(link, manifest, offset);
  }

  #judge(attempt: number, signed: Uint8Array): void {
    const statement = openStatement(signed, fromHex(this.#record.key));
    if (typeof statement === 'string') {
      if (attempt !== 0) this.#change({ attempt, state: statement });
    } else if (statement.kind === 'key-step') {
      this.#replaceKey(toHex(statement.nextKey));
    } else if (attempt !== 0) {
      const { manifest } = statement;
      const refusal = this.#refusalOf(manifest);
      const { manifest: earlier, offset } = this.#record;
      const isSame = earlier?.sha256 === manifest.sha256 && offset < manifest.size;
      this.#change(
        refusal
          ? { attempt, state: refusal }
          : { attempt, state: 'loading', manifest, offset: isSame ? offset : 0 },
      );
    }
  }

  #refusalOf({ board, securityVersion }: Manifest): AttemptState | undefined {
    if (board !== this.#host.board) return 'wrong-board';
    return securityVersion < this.#record.securityVersion ? 'older-security' : undefined;
  }

  #replaceKey(key: string): void {
    // The old key vouched for the image under way.
    const paused = this.#record.state === 'loading' && ({ attempt: 0, state: 'idle' } as const);
    const next = { ...this.#record, ...paused, key };
    try {
      this.#host.save(next);
    } catch (error) {
      this.#host.ended?.('storage-failed', error);
      return;
    }
    this.#record = next;
    this.#download = undefined;
    this.#isReportDue = true;
  }

  #store(chunk: Chunk): void {
    const { manifest, offset: saved } = this.#record;
    if (!manifest || !this.#download?.take(chunk)) return;
    const { offset } = this.#download;
    try {
      this.#host.write(chunk.offset, chunk.bytes);
      if (offset === manifest.size) {
        this.#finish(manifest);
      } else if (offset - saved >= SAVE_EVERY_BYTES) {
        this.#record = { ...this.#record, offset };
        this.#host.save(this.#record);
        this.#isReportDue = true;
      }
    } catch (error) {
      this.#change({ state: 'storage-failed', offset: 0 }, error);
    }
  }

  #finish(manifest: Manifest): void {
    const { version, securityVersion, size, sha256 } = manifest;
    if (this.#host.hash(size) !== sha256) {
      this.#change({ state: 'wrong-hash', offset: 0 });
      return;
    }
    // Stored first, or a power cut after the handover would leave the way back to older images open.
    this.#host.save({ ...this.#record, securityVersion });
    this.#host.install(manifest);
    this.#change({ state: 'installed', version, securityVersion, offset: 0 });
  }

  /** Stores a new state, and has it reported. */
  #change(changes: Partial<UpdateRecord>, cause?: unknown): void {
    let error = cause;
    this.#record = { ...this.#record, ...changes };
    this.#download = undefined;
    this.#isReportDue = true;
    try {
      this.#host.save(this.#record);
    } catch (thrown) {
      error ??= thrown;
      if (this.#record.state === 'loading') this.#record = { ...this.#record, state: 'storage-failed' };
    }
    const { state } = this.#record;
    if (state !== 'loading' && state !== 'idle' && state !== 'on-trial') this.#host.ended?.(state, error);
  }
}
