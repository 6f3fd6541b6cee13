import {
  type ExtensionMessage,
  type FirmwareReport,
  offerMessage,
  type Peer,
  type Pull,
  REPORT_REQUEST,
  ReportOrder,
  readFirmwareReport,
  readPull,
  type ServerExtension,
  UPDATE_WIRE,
} from '@twinseal/envelope';
import type { Device } from '../../core/devices/device.ts';
import type { ChunkSender } from './chunks.ts';
import { type Grant, type ReportParts, takeReport } from './reports.ts';

/** What is remembered of one session. */
interface Talk {
  readonly order: ReportOrder;
  /** A device has one report being stored, and at most one that waits. */
  isStoring: boolean;
  waiting?: FirmwareReport | undefined;
  grant?: Grant | undefined;
}

/** The server's side of updates in the sealed link: an offer for each report, and chunks for each pull. */
export class UpdateExtension implements ServerExtension<Device> {
  readonly deviceAbility = UPDATE_WIRE.deviceAbility;
  readonly serverAbility = UPDATE_WIRE.serverAbility;
  readonly uplinks = Object.values(UPDATE_WIRE.up);
  readonly #parts: ReportParts;
  readonly #chunks: ChunkSender;
  readonly #onError: (error: unknown) => void;
  readonly #talks = new WeakMap<object, Talk>();

  constructor(parts: ReportParts, chunks: ChunkSender, onError: (error: unknown) => void) {
    this.#parts = parts;
    this.#chunks = chunks;
    this.#onError = onError;
  }

  /** A device reports unasked after its first ack. Asking as well covers the loss of that ack. */
  opened(peer: Peer<Device>): void {
    peer.ask(REPORT_REQUEST);
  }

  receive(peer: Peer<Device>, { number, now, items }: ExtensionMessage & { now: number }): void {
    if (number === UPDATE_WIRE.up.pull) this.#pulled(peer, readPull(items));
    else this.#reported(peer, readFirmwareReport(items), now);
  }

  #reported(peer: Peer<Device>, report: FirmwareReport, now: number): void {
    const talk = this.#talks.get(peer.session) ?? { order: new ReportOrder(), isStoring: false };
    this.#talks.set(peer.session, talk);
    if (!talk.order.take(peer, report, now)) return;
    talk.waiting = report;
    if (!talk.isStoring) this.#answer(peer, talk).catch(this.#onError);
  }

  async #answer(peer: Peer<Device>, talk: Talk): Promise<void> {
    talk.isStoring = true;
    try {
      for (let report = talk.waiting; report; report = talk.waiting) {
        talk.waiting = undefined;
        const { attempt, signed, grant } = await takeReport(this.#parts, peer.device.thingId, report);
        talk.grant = grant;
        peer.send(offerMessage({ serial: report.serial, attempt, signed: Buffer.from(signed, 'hex') }));
      }
    } finally {
      talk.isStoring = false;
    }
  }

  #pulled(peer: Peer<Device>, pull: Pull): void {
    const grant = this.#talks.get(peer.session)?.grant;
    if (!grant || !this.#chunks.pull(peer, grant, pull)) peer.ask(REPORT_REQUEST);
  }
}
