import type { DeviceExtension, SessionLink } from '../device/extensions.ts';
import type { ExtensionMessage } from '../wire/extensions.ts';
import { LISTEN_MS } from '../wire/uplinks.ts';
import { DIAGNOSTICS, MAX_LINE_BYTES, type Restart, restartItems } from './messages.ts';

const LINES_EVERY_MS = 1000;
/** As many of the longest as a message holds. */
const MAX_LINES = 20;
const NEVER = Number.POSITIVE_INFINITY;

export interface DiagnosticsHost {
  monotonic(): number;
  readonly restart: Restart;
  /** The server has stored `restart`. */
  restartDelivered(): void;
}

/** Tells the server why the device restarted, and sends lines of its log while a user asks for them. */
export class Diagnostics implements DeviceExtension {
  readonly ability = DIAGNOSTICS.deviceAbility;
  readonly downlinks = [DIAGNOSTICS.restartAck, DIAGNOSTICS.logSwitch];
  readonly #host: DiagnosticsHost;
  #isWanted = false;
  #restartDueAt = 0;
  #switch = { id: 0, until: 0 };
  #lines: [time: number, text: Uint8Array][] = [];
  #dropped = 0;
  #linesDueAt = 0;

  constructor(host: DiagnosticsHost) {
    this.#host = host;
  }

  get isLogging(): boolean {
    return this.#host.monotonic() < this.#switch.until;
  }

  get dueAt(): number {
    if (!this.#isWanted) return NEVER;
    return Math.min(this.#restartDueAt, this.#lines.length > 0 ? this.#linesDueAt : NEVER);
  }

  log(line: string): void {
    if (!this.isLogging) return;
    const text = Buffer.from(line.slice(0, MAX_LINE_BYTES)).subarray(0, MAX_LINE_BYTES);
    if (this.#lines.length < MAX_LINES) this.#lines.push([Math.floor(this.#host.monotonic()), text]);
    else this.#dropped++;
  }

  acknowledged(link: SessionLink): void {
    this.#isWanted = (link.serverAbilities & DIAGNOSTICS.serverAbility) !== 0;
  }

  receive(link: SessionLink, { number, items }: ExtensionMessage): void {
    if (number === DIAGNOSTICS.logSwitch) {
      const [id, duration] = [items.count(), items.count()];
      // A repeated message must not make the time start again.
      if (id !== this.#switch.id) this.#switch = { id, until: link.now() + duration };
      this.#sendLines(link);
    } else if (this.#restartDueAt !== NEVER) {
      this.#restartDueAt = NEVER;
      this.#host.restartDelivered();
    }
  }

  tick(link: SessionLink): void {
    if (link.now() < this.dueAt) return;
    if (link.now() >= this.#restartDueAt) {
      this.#restartDueAt = link.now() + Math.max(LISTEN_MS, link.patience / 3);
      link.send(DIAGNOSTICS.restart, restartItems(this.#host.restart));
    }
    if (this.#lines.length > 0 && link.now() >= this.#linesDueAt) this.#sendLines(link);
  }

  #sendLines(link: SessionLink): void {
    link.send(DIAGNOSTICS.lines, [this.#switch.id, this.#dropped, this.#lines]);
    this.#lines = [];
    this.#dropped = 0;
    this.#linesDueAt = link.now() + LINES_EVERY_MS;
  }
}
