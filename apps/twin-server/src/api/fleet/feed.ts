import { stringifyJson } from '../../base/json/text.ts';
import { clock } from '../../base/time/clock.ts';
import type { ChangeFeed } from '../../core/changes/feed.ts';
import { changesOf } from '../../core/changes/kind.ts';
import { linkStatuses } from '../../core/devices/link-status.ts';
import { deviceRecords } from '../../core/devices/record.ts';
import { type EventGroup, eventGroups } from '../../core/events/record.ts';
import { viewEvent } from '../../core/events/views.ts';
import type { Fleet } from '../../core/fleet/fleet.ts';
import type { DeviceStatus } from '../../core/fleet/schemas.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Rights } from '../../core/policies/rights.ts';
import { type EventStream, textFrame } from '../../core/streams/sse.ts';
import { readings, type TakenReading } from '../../core/twins/changes.ts';
import { Guard } from '../../core/twins/guard.ts';
import { things } from '../../core/twins/record.ts';
import { type Firing, firings } from '../../features/alerts/record.ts';
import type { AlertViews } from '../../features/alerts/views.ts';
import type { Commands } from '../../link/commands/commands.ts';
import { commandRecords, type DeviceCommand } from '../../link/commands/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { isUnavailable } from '../../storage/contract/database.ts';
import type { Store } from '../../storage/contract/store.ts';
import type { Rows } from './rows.ts';
import type { DeviceRow, LiveEvents, LiveQuery } from './schemas.ts';

/** Past this many in one flush, the page fetches its list again. */
const MAX_SENT = 100;
/** Some of those that wait may turn out to be hidden from the user. */
const MAX_WAITING = 2000;
const RECHECK_MS = 1000;
/** A reader that is this far behind gets nothing new, so its changes merge instead of piling up. */
const PAUSE_AT_BACKLOG = 256 * 1024;

const twinChanges = changesOf(things);
const linkChanges = changesOf(linkStatuses);
const keyChanges = changesOf(deviceRecords);
const commandChanges = changesOf(commandRecords, ({ thingId }) => thingId);
const eventChanges = changesOf(eventGroups, ({ thingId }) => thingId);
const alertChanges = changesOf(firings);

export interface FeedParts {
  readonly data: Store;
  readonly changes: ChangeFeed;
  readonly fleet: Fleet;
  readonly rows: Rows;
  readonly alertViews: AlertViews;
  readonly commands: Commands;
}

type List = LiveEvents['refetch']['list'];

/** The two things about a row that change with no commit to its thing: time passes, policies change. */
interface Shown {
  readonly status: DeviceStatus;
  readonly rights: Rights;
}

/** What has changed since the last flush. */
class Pending {
  readonly things = new Set<string>();
  /** The latest of the device that is shown in full. */
  reading: TakenReading | undefined;
  readonly commands: DeviceCommand[] = [];
  readonly events = new Map<string, EventGroup>();
  readonly alerts = new Map<string, Firing>();
  readonly stale = new Set<List>();

  get isEmpty(): boolean {
    return (
      this.things.size + this.commands.length + this.events.size + this.alerts.size + this.stale.size === 0
    );
  }
}

function frame<Name extends keyof LiveEvents>(event: Name, payload: LiveEvents[Name] | undefined): string {
  return payload === undefined ? '' : textFrame(stringifyJson(payload), { event });
}

/** What one page shows. It notes what changed, and asks the policy when it sends. */
export class Feed {
  readonly #parts: FeedParts;
  readonly #principal: Principal;
  readonly #query: LiveQuery;
  readonly #stream: EventStream;
  readonly #rowIds: ReadonlySet<string>;
  readonly #thingIds: ReadonlySet<string>;
  /** Null for a thing that the reader was told is gone. */
  readonly #shown = new Map<string, Shown | null>();
  #pending = new Pending();
  #isFlushing = false;
  #isReady = false;
  #recheckAt = 0;

  constructor(parts: FeedParts, principal: Principal, query: LiveQuery, stream: EventStream) {
    this.#parts = parts;
    this.#principal = principal;
    this.#query = query;
    this.#stream = stream;
    this.#rowIds = new Set(query.row);
    this.#thingIds = new Set([...this.#rowIds, ...(query.device === undefined ? [] : [query.device])]);
    for (const stop of this.#follow()) stream.onClose(stop);
  }

  /** Sends what has changed. If that cannot be read, the stream ends and the page connects afresh. */
  async flush(): Promise<void> {
    const rechecks = performance.now() >= this.#recheckAt;
    if (this.#isFlushing || this.#stream.backlog > PAUSE_AT_BACKLOG || (this.#pending.isEmpty && !rechecks))
      return;
    const pending = this.#pending;
    this.#pending = new Pending();
    if (rechecks) this.#recheckAt = performance.now() + RECHECK_MS;
    this.#isFlushing = true;
    try {
      const { shown, frames } = await this.#parts.data.read((reader) => {
        const { shown, frames } = this.#describeThings(
          reader,
          rechecks ? this.#thingIds : pending.things,
          pending,
        );
        return { shown, frames: frames + this.#describeLists(reader, pending) };
      });
      for (const [thingId, state] of shown) this.#shown.set(thingId, state);
      this.#stream.send(frames + (this.#isReady ? '' : frame('ready', {})));
      this.#isReady = true;
    } catch (error) {
      this.#stream.end();
      if (!isUnavailable(error)) throw error;
    } finally {
      this.#isFlushing = false;
    }
  }

  #follow(): (() => void)[] {
    const { changes } = this.#parts;
    const { device, events, alerts } = this.#query;
    const thingIds = [...this.#thingIds];
    const touch = ({ key }: { key: string }): unknown => this.#pending.things.add(key);
    return [
      changes.follow(twinChanges, thingIds, touch),
      changes.follow(readings, device === undefined ? [] : [device], (reading) => {
        this.#pending.reading = reading;
      }),
      changes.follow(linkChanges, thingIds, touch),
      changes.follow(keyChanges, thingIds, touch),
      changes.follow(commandChanges, device === undefined ? [] : [device], ({ after }) => {
        const { commands } = this.#pending;
        if (after && commands.push(after) > MAX_SENT) commands.shift();
      }),
      changes.follow(eventChanges, events ? 'all' : thingIds, (change) =>
        this.#note('events', this.#pending.events, change),
      ),
      changes.follow(alertChanges, alerts ? 'all' : thingIds, (change) =>
        this.#note('alerts', this.#pending.alerts, change),
      ),
    ];
  }

  /** Also marks the thing, whose row counts its events and alerts. */
  #note<Value extends { readonly thingId: string | null }>(
    list: List,
    waiting: Map<string, Value>,
    { key, before, after }: { key: string; before: Value | undefined; after: Value | undefined },
  ): void {
    const thingId = (after ?? before)?.thingId;
    if (thingId && this.#thingIds.has(thingId)) this.#pending.things.add(thingId);
    if (!this.#query[list] && this.#query.device !== thingId) return;
    if (after && waiting.size < MAX_WAITING) waiting.set(key, after);
    else this.#pending.stale.add(list);
  }

  #describeThings(
    reader: Reader,
    thingIds: Iterable<string>,
    pending: Pending,
  ): { shown: Map<string, Shown | null>; frames: string } {
    const { fleet, rows } = this.#parts;
    const principal = this.#principal;
    const shown = new Map<string, Shown | null>();
    const changedRows: DeviceRow[] = [];
    let frames = '';
    for (const thingId of thingIds) {
      const visible = fleet.find(reader, principal, thingId);
      const was = this.#shown.get(thingId);
      if (!visible) {
        if (was !== null) frames += frame('gone', { thingId });
        shown.set(thingId, null);
        continue;
      }
      const is = {
        status: visible.status(clock.now()),
        rights: new Guard(reader).rights(principal, visible.twin),
      };
      if (!pending.things.has(thingId) && was?.status === is.status && was.rights === is.rights) continue;
      shown.set(thingId, is);
      if (this.#rowIds.has(thingId)) changedRows.push(rows.row(reader, principal, visible));
      if (thingId !== this.#query.device) continue;
      frames += frame('device', rows.detail(reader, principal, visible));
      if (pending.reading && is.rights.readThing.child('features').all) {
        const { values: _values, ...reading } = pending.reading;
        frames += frame('reading', reading);
      }
    }
    return { shown, frames: frames + (changedRows.length > 0 ? frame('rows', changedRows) : '') };
  }

  #describeLists(reader: Reader, pending: Pending): string {
    const { alertViews, commands } = this.#parts;
    const principal = this.#principal;
    const lists = {
      events: [...pending.events.values()].map((group) =>
        frame('event', viewEvent(reader, principal, group)),
      ),
      alerts: [...pending.alerts.values()].map((alert) =>
        frame('alert', alertViews.view(reader, principal, alert)),
      ),
    };
    const frames = pending.commands.map((command) =>
      frame('command', commands.view(reader, principal, command)),
    );
    for (const list of ['events', 'alerts'] as const) {
      const visible = lists[list].filter((text) => text !== '');
      frames.push(...visible.slice(0, MAX_SENT));
      if (visible.length > MAX_SENT || pending.stale.has(list)) frames.push(frame('refetch', { list }));
    }
    return frames.join('');
  }
}
