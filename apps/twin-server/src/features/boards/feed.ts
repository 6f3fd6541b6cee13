import { stringifyJson } from '../../base/json/text.ts';
import { changesOf } from '../../core/changes/kind.ts';
import { linkStatuses } from '../../core/devices/link-status.ts';
import { isWithin } from '../../core/sites/record.ts';
import { type EventStream, textFrame } from '../../core/streams/sse.ts';
import { things } from '../../core/twins/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Needs } from '../feature.ts';
import type { Viewing } from './access.ts';
import { Charts } from './charts.ts';
import { describeDevice } from './devices.ts';
import { CHECK_MS } from './limits.ts';
import type { BoardChart, BoardDevice, BoardUpdate, Tile } from './schemas.ts';
import { type Showing, show } from './showing.ts';

/** The devices of each tile are found again this often, since a filter may be on values. */
const REFIND_MS = 15_000;
/** After finding them, a stream rests this many times as long as that took, and at least a second. */
const REST_FACTOR = 20;
const LEAST_REST_MS = 1000;
/** A reader that is this far behind gets nothing new, and so shows its values as old. */
const PAUSE_AT_BACKLOG = 256 * 1024;

const twinChanges = changesOf(things);
const linkChanges = changesOf(linkStatuses);

export type FeedParts = Needs<'settings' | 'data' | 'vault' | 'changes' | 'fleet'>;

/** Says what a stream may show at this moment, or throws the refusal that ends it. */
export type Admit = (reader: Reader) => Viewing;

/** All that one board shows, on one stream. Rights are asked before each update. */
export class BoardFeed {
  readonly #parts: FeedParts;
  readonly #stream: EventStream;
  readonly #admit: Admit;
  readonly #draft: readonly Tile[] | undefined;
  readonly #charts: Charts;
  readonly #closing = new AbortController();
  #showing: Showing | undefined;
  /** For whom and what `#showing` was last begun. */
  #foundFor: Viewing | undefined;
  #unfollow: (() => void)[] = [];
  /** As JSON, to send only what differs. */
  #sent: { showing?: Showing; board?: string; readonly devices: Map<string, string> } = {
    devices: new Map(),
  };
  #touched = new Set<string>();
  #newCharts: BoardChart[] = [];
  readonly #running = new Set<'find' | 'chart' | 'send'>();
  #checkAt = 0;
  #refindAt = 0;
  #restUntil = 0;

  constructor(parts: FeedParts, stream: EventStream, admit: Admit, draft?: readonly Tile[]) {
    this.#parts = parts;
    this.#stream = stream;
    this.#admit = admit;
    this.#draft = draft;
    this.#charts = new Charts(parts);
    stream.onClose(() => {
      this.#closing.abort();
      this.#follow([]);
    });
  }

  /** Says that other devices, alerts or pictures may belong on the board now. */
  refind(): void {
    this.#refindAt = 0;
  }

  /** Does what is due. Slow work holds no values back. */
  step(): void {
    this.#run('send', async () => {
      const { data, vault } = this.#parts;
      const checksAll = performance.now() >= this.#checkAt;
      // A server that has lost its database must not vouch for the values that it still holds.
      if (checksAll) await Promise.all([data.catchUp?.(), vault.catchUp?.()]);
      const viewing = await data.read(this.#admit);
      if (this.#isFindDue(viewing)) this.#run('find', () => this.#find(viewing));
      if (!this.#showing || this.#stream.backlog > PAUSE_AT_BACKLOG) return;
      const chart = this.#charts.nextDue(this.#showing.board.tiles);
      if (chart)
        this.#run('chart', async () =>
          this.#newCharts.push(await this.#charts.read(viewing, chart, this.#closing.signal)),
        );
      await this.#send(this.#showing, checksAll);
    });
  }

  /** A job that fails ends the stream, and the page connects afresh. */
  #run(name: 'find' | 'chart' | 'send', job: () => Promise<unknown>): void {
    if (this.#running.has(name) || this.#stream.closed) return;
    this.#running.add(name);
    job().then(
      () => {
        this.#running.delete(name);
        if (name !== 'send') this.step();
      },
      (error) => this.#stream.closed || this.#stream.fail(error),
    );
  }

  #isFindDue({ principal, board, site }: Viewing): boolean {
    const [now, last] = [performance.now(), this.#foundFor];
    if (last?.board !== board || last.site !== site || last.principal !== principal) return true;
    return now >= this.#refindAt && now >= this.#restUntil;
  }

  async #find(viewing: Viewing): Promise<void> {
    const start = performance.now();
    this.#foundFor = viewing;
    this.#refindAt = start + REFIND_MS;
    const showing = await show(this.#parts, viewing, this.#draft, this.#closing.signal);
    const end = performance.now();
    this.#restUntil = end + Math.min(REFIND_MS, Math.max(LEAST_REST_MS, (end - start) * REST_FACTOR));
    if (this.#stream.closed) return;
    this.#follow([...showing.wanted.keys()]);
    this.#showing = showing;
    this.#checkAt = 0;
  }

  #follow(thingIds: string[]): void {
    const { changes } = this.#parts;
    const touch = ({ key }: { key: string }): unknown => this.#touched.add(key);
    const former = this.#unfollow;
    this.#unfollow =
      thingIds.length === 0
        ? []
        : [changes.follow(twinChanges, thingIds, touch), changes.follow(linkChanges, thingIds, touch)];
    for (const stop of former) stop();
  }

  async #send(showing: Showing, checksAll: boolean): Promise<void> {
    const sent = this.#sent;
    const isNew = showing !== sent.showing;
    if (!checksAll && !isNew && this.#touched.size + this.#newCharts.length === 0) return;
    const thingIds =
      checksAll || isNew ? new Set([...sent.devices.keys(), ...showing.wanted.keys()]) : this.#touched;
    this.#touched = new Set();
    if (checksAll) this.#checkAt = performance.now() + CHECK_MS;
    const described = await this.#parts.data.read((reader) => this.#describe(reader, showing, thingIds));

    const update: BoardUpdate = {};
    for (const [thingId, device] of described) {
      const json = device && stringifyJson(device);
      if (json === sent.devices.get(thingId)) continue;
      if (device && json) {
        sent.devices.set(thingId, json);
        update.devices ??= [];
        update.devices.push(device);
      } else {
        sent.devices.delete(thingId);
        update.gone ??= [];
        update.gone.push(thingId);
      }
    }
    const board = isNew ? stringifyJson(showing.board) : sent.board;
    if (board !== sent.board) update.board = showing.board;
    if (this.#newCharts.length > 0) update.charts = this.#newCharts.splice(0);
    this.#sent = { ...sent, showing, board };
    if (checksAll || Object.keys(update).length > 0)
      this.#stream.send(textFrame(stringifyJson(update), { event: 'update' }));
  }

  #describe(reader: Reader, showing: Showing, thingIds: Set<string>): [string, BoardDevice | undefined][] {
    const { fleet } = this.#parts;
    const { principal, site } = this.#admit(reader);
    return [...thingIds].map((thingId) => {
      const wanted = showing.wanted.get(thingId);
      const visible = wanted && fleet.find(reader, principal, thingId);
      if (!visible || (site && !isWithin(reader, visible.site?.id, site.id))) return [thingId, undefined];
      return [thingId, describeDevice(visible, wanted, fleet.alerts.firingOn(reader, principal, thingId))];
    });
  }
}
