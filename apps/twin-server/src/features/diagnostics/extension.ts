import {
  DIAGNOSTICS,
  type ExtensionMessage,
  type LogLines,
  type Peer,
  type Restart,
  readLogLines,
  readRestart,
  type ServerExtension,
} from '@twinseal/envelope';
import type { Device } from '../../core/devices/device.ts';
import { linkStatuses } from '../../core/devices/link-status.ts';
import { buildVersions, restarts } from '../../core/devices/restarts.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Store, Transaction } from '../../storage/contract/collection.ts';
import { type DeviceLogs, switches, timeLeft } from './device-logs.ts';

/** Ours send at most 40. */
const MAX_LINES_A_SECOND = 60;

/** What is remembered of one session. */
interface Talk {
  isStoringRestart: boolean;
  second: number;
  linesInSecond: number;
  dropped: number;
}

/** The server's side of restart reports and device logs. */
export class DiagnosticsExtension implements ServerExtension<Device> {
  readonly deviceAbility = DIAGNOSTICS.deviceAbility;
  readonly serverAbility = DIAGNOSTICS.serverAbility;
  readonly uplinks = [DIAGNOSTICS.restart, DIAGNOSTICS.lines];
  readonly #data: Store;
  readonly #logs: DeviceLogs;
  readonly #onError: (error: unknown) => void;
  readonly #talks = new WeakMap<object, Talk>();

  constructor(data: Store, logs: DeviceLogs, onError: (error: unknown) => void) {
    this.#data = data;
    this.#logs = logs;
    this.#onError = onError;
  }

  opened(peer: Peer<Device>): void {
    this.tellSwitch(peer);
  }

  tellSwitch(peer: Peer<Device>): void {
    const wish = this.#data.all(switches).get(peer.device.thingId);
    if (!wish) return;
    const items = [wish.setAt, Math.max(0, Math.round(timeLeft(wish)))];
    peer.ask({ number: DIAGNOSTICS.logSwitch, name: 'log-switch', items });
  }

  receive(peer: Peer<Device>, message: ExtensionMessage): void {
    const talk = this.#talks.get(peer.session) ?? {
      isStoringRestart: false,
      second: 0,
      linesInSecond: 0,
      dropped: 0,
    };
    this.#talks.set(peer.session, talk);
    if (message.number === DIAGNOSTICS.lines) this.#takeLines(peer, talk, readLogLines(message));
    else this.#takeRestart(peer, talk, readRestart(message)).catch(this.#onError);
  }

  async #takeRestart(peer: Peer<Device>, talk: Talk, restart: Restart): Promise<void> {
    if (talk.isStoringRestart) return;
    talk.isStoringRestart = true;
    try {
      await this.#data.transact((transaction) => storeRestart(transaction, peer, restart));
      peer.send({ number: DIAGNOSTICS.restartAck, name: 'restart-ack', items: [] });
    } finally {
      talk.isStoringRestart = false;
    }
  }

  #takeLines(peer: Peer<Device>, talk: Talk, { switchId, dropped, lines }: LogLines): void {
    const { thingId } = peer.device;
    const wish = this.#data.all(switches).get(thingId);
    if (!wish || wish.setAt === switchId) peer.answered(DIAGNOSTICS.logSwitch);
    // An earlier switch that the broker has held up can undo the present one.
    else this.tellSwitch(peer);
    if (!wish) return;
    if (wish.setAt === switchId && !wish.isHeard) this.#noteHeard(thingId, switchId).catch(this.#onError);

    const second = Math.floor(performance.now() / 1000);
    if (second !== talk.second) Object.assign(talk, { second, linesInSecond: 0 });
    for (const { time, text } of lines) {
      if (++talk.linesInSecond > MAX_LINES_A_SECOND) talk.dropped++;
      else this.#logs.add(thingId, { at: peer.unixTime(time), text, dropped: 0 });
    }
    talk.dropped += dropped;
    if (talk.dropped === 0 || ++talk.linesInSecond > MAX_LINES_A_SECOND + 1) return;
    this.#logs.add(thingId, {
      at: peer.unixTime(lines.at(-1)?.time ?? Infinity),
      text: '',
      dropped: talk.dropped,
    });
    talk.dropped = 0;
  }

  #noteHeard(thingId: string, setAt: number): Promise<void> {
    return this.#data.transact((transaction) => {
      const wish = transaction.get(switches, thingId);
      if (wish?.setAt === setAt && !wish.isHeard)
        transaction.write(switches, thingId, { ...wish, isHeard: true });
    });
  }
}

function storeRestart(transaction: Transaction, { device, boot }: Peer<Device>, restart: Restart): void {
  const { thingId } = device;
  const earlier = transaction.get(restarts, thingId)?.items ?? [];
  const lastKnownVersion = transaction.get(linkStatuses, thingId)?.firmware ?? null;
  if (!findThing(transaction, thingId) || earlier.some((known) => known.boot === boot)) return;
  const { crash, build, version } = restart;
  const published = crash?.build ? transaction.get(buildVersions, crash.build) : undefined;
  const crashedVersion = published ?? (crash?.build === build ? (version ?? lastKnownVersion) : null);
  transaction.write(restarts, thingId, { ...restart, boot, at: transaction.now, crashedVersion });
}
