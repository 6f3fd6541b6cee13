import { stringifyJson } from '../../base/json/text.ts';
import { changesOf } from '../../core/changes/kind.ts';
import { linkStatuses } from '../../core/devices/link-status.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import { isWithin } from '../../core/sites/record.ts';
import { type EventStream, textFrame } from '../../core/streams/sse.ts';
import { things } from '../../core/twins/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Needs } from '../feature.ts';
import { isOpenToEditor, type Viewing } from './access.ts';
import { Charts } from './charts.ts';
import { describeDevice, propertiesFor, type Wanted } from './devices.ts';
import { CHECK_MS } from './limits.ts';
import type { BoardChart, BoardUpdate, Tile } from './schemas.ts';
import { type Showing, show } from './showing.ts';
import { Updates } from './updates.ts';
import { Writes } from './writes.ts';

/** The devices of each tile are found again this often, since a filter may be on values. */
const REFIND_MS = 15_000;
/** After finding them, a feed rests this many times as long as that took, and at least a second. */
const REST_FACTOR = 20;
const LEAST_REST_MS = 1000;
/** A screen that is this far behind would show old values, so it has to connect afresh. */
const MAX_BACKLOG = 2 * 1024 * 1024;

const twinChanges = changesOf(things);
const linkChanges = changesOf(linkStatuses);

const frameOf = (update: BoardUpdate): string => textFrame(stringifyJson(update), { event: 'update' });

export type FeedParts = Needs<'settings' | 'data' | 'vault' | 'changes' | 'fleet'>;

export interface FeedOptions {
  /** Says what the feed may show at this moment, or throws the refusal that ends it. */
  admit(reader: Reader): Viewing;
  readonly draft?: readonly Tile[] | undefined;
}

/** All that one board shows one viewer, on each of that viewer's screens. Rights are asked before each update. */
export class BoardFeed {
  readonly #parts: FeedParts;
  readonly #options: FeedOptions;
  readonly #charts: Charts;
  readonly #writes: Writes;
  readonly #updates = new Updates();
  /** With whether each has had its first update. */
  readonly #streams = new Map<EventStream, boolean>();
  readonly #closing = new AbortController();
  readonly #running = new Set<'find' | 'chart' | 'send'>();
  readonly #newCharts: BoardChart[] = [];
  #showing: Showing | undefined;
  /** For whom and what `#showing` was last begun. */
  #foundFor: Viewing | undefined;
  #unfollow: (() => void)[] = [];
  #touched = new Set<string>();
  #checkAt = 0;
  #refindAt = 0;
  #found = { at: 0, tookMs: 0 };

  constructor(parts: FeedParts, options: FeedOptions) {
    this.#parts = parts;
    this.#options = options;
    this.#charts = new Charts(parts);
    this.#writes = new Writes(parts.data);
  }

  get screens(): number {
    return this.#streams.size;
  }

  /** The feed ends with its last stream. */
  add(stream: EventStream): void {
    this.#streams.set(stream, false);
    this.#checkAt = 0;
    stream.onClose(() => {
      this.#streams.delete(stream);
      if (this.#streams.size > 0) return;
      this.#closing.abort();
      this.#follow([]);
    });
  }

  /** Says that other devices, alerts or pictures may belong on the board now. */
  refind(): void {
    this.#refindAt = 0;
  }

  /** Does what is due. Slow work holds no values back. Its holder has `feeds` in all, which share one rest. */
  step(feeds = 1): void {
    this.#run('send', async () => {
      const { data, vault } = this.#parts;
      const checksAll = performance.now() >= this.#checkAt;
      if (checksAll) {
        this.#checkAt = performance.now() + CHECK_MS;
        // A server that has lost its database must not vouch for the values that it still holds.
        await Promise.all([data.catchUp?.(), vault.catchUp?.()]);
      }
      const viewing = await data.read(this.#options.admit);
      if (this.#isFindDue(viewing, feeds)) this.#run('find', () => this.#find(viewing));
      if (!this.#showing) return;
      const chart = this.#charts.nextDue(this.#showing.board.tiles);
      if (chart)
        this.#run('chart', async () =>
          this.#newCharts.push(await this.#charts.read(viewing, chart, this.#closing.signal)),
        );
      await this.#send(this.#showing, checksAll);
    });
  }

  /** A job that fails ends the streams, and their pages connect afresh. */
  #run(name: 'find' | 'chart' | 'send', job: () => Promise<unknown>): void {
    if (this.#running.has(name) || this.#closing.signal.aborted) return;
    this.#running.add(name);
    job().then(
      () => {
        this.#running.delete(name);
        if (name === 'find') this.step();
      },
      (error) => {
        for (const stream of [...this.#streams.keys()]) stream.fail(error);
      },
    );
  }

  #isFindDue({ principal, editor, board, site }: Viewing, feeds: number): boolean {
    const [now, last] = [performance.now(), this.#foundFor];
    if (last?.board !== board || last.site !== site || last.principal !== principal || last.editor !== editor)
      return true;
    const restMs = Math.max(LEAST_REST_MS, this.#found.tookMs * REST_FACTOR * feeds);
    return now >= this.#refindAt && now >= this.#found.at + Math.min(REFIND_MS, restMs);
  }

  async #find(viewing: Viewing): Promise<void> {
    const [start, { signal }] = [performance.now(), this.#closing];
    this.#foundFor = viewing;
    this.#refindAt = start + REFIND_MS;
    const showing = await show(this.#parts, viewing, this.#options.draft, signal);
    const tookMs = performance.now() - start;
    signal.throwIfAborted();
    // Those of the last showing too, since it is sent until the trails are read.
    const { wanted } = showing;
    this.#follow([...new Set([...wanted.keys(), ...(this.#showing?.wanted.keys() ?? [])])]);
    const properties = await this.#parts.data.read((reader) =>
      this.#mapShown(reader, showing, wanted.keys(), propertiesFor),
    );
    const begin = (): void => {
      this.#showing = showing;
      this.#checkAt = 0;
    };
    // If the trails take long, the board is shown meanwhile, with its values marked as old.
    const impatience = setTimeout(begin, CHECK_MS);
    await this.#writes
      .learn(new Map(properties.map(([thingId, all = []]) => [thingId, all])), signal)
      .finally(() => clearTimeout(impatience));
    this.#writes.keepOnly(wanted);
    this.#found = { at: performance.now(), tookMs };
    begin();
  }

  #follow(thingIds: string[]): void {
    const { changes } = this.#parts;
    const former = this.#unfollow.splice(0);
    if (thingIds.length > 0) {
      this.#unfollow = [
        changes.follow(linkChanges, thingIds, ({ key }) => this.#touched.add(key)),
        changes.follow(twinChanges, thingIds, ({ key, change }) => {
          this.#writes.note(key, change);
          this.#touched.add(key);
        }),
      ];
    }
    for (const stop of former) stop();
  }

  async #send(showing: Showing, checksAll: boolean): Promise<void> {
    const { data, fleet } = this.#parts;
    const isWhole = checksAll || showing.board !== this.#updates.board;
    if (!isWhole && this.#touched.size + this.#newCharts.length === 0) return;
    const thingIds = isWhole ? new Set([...this.#updates.thingIds, ...showing.wanted.keys()]) : this.#touched;
    this.#touched = new Set();
    const devices = await data.read((reader) =>
      this.#mapShown(reader, showing, thingIds, (visible, wanted, { principal }) =>
        describeDevice(
          visible,
          wanted,
          this.#writes,
          fleet.alerts.firingOn(reader, principal, visible.thingId),
        ),
      ),
    );
    // A value that is new to the board counts as old until its trail is read.
    if (devices.some(([id, device]) => device?.values.some(({ property }) => !this.#writes.of(id, property))))
      this.refind();
    const update = this.#updates.next(showing.board, devices, this.#newCharts.splice(0));
    const frame = checksAll || Object.keys(update).length > 0 ? frameOf(update) : '';
    for (const [stream, hasBegun] of this.#streams) {
      if (stream.backlog > MAX_BACKLOG) stream.destroy();
      else if (hasBegun) stream.send(frame);
      else if (isWhole) {
        this.#streams.set(stream, true);
        stream.send(frameOf(this.#updates.whole));
      }
    }
  }

  /** What `describe` makes of each thing, or undefined for one that may not be shown at this moment. */
  #mapShown<Item>(
    reader: Reader,
    showing: Showing,
    thingIds: Iterable<string>,
    describe: (visible: VisibleThing, wanted: Wanted, viewing: Viewing) => Item,
  ): [string, Item | undefined][] {
    const viewing = this.#options.admit(reader);
    const { principal, site } = viewing;
    return [...thingIds].map((thingId) => {
      const wanted = showing.wanted.get(thingId);
      const visible = wanted && this.#parts.fleet.find(reader, principal, thingId);
      const isShown =
        visible &&
        (!site || isWithin(reader, visible.site?.id, site.id)) &&
        isOpenToEditor(reader, viewing, visible);
      return [thingId, isShown ? describe(visible, wanted, viewing) : undefined];
    });
  }
}
