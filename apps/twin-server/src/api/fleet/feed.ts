import { stringifyJson } from '../../base/json/text.ts';
import type { EventGroup } from '../../core/events/record.ts';
import { concern, viewEvent } from '../../core/events/views.ts';
import type { Fleet } from '../../core/fleet/fleet.ts';
import type { DeviceStatus } from '../../core/fleet/schemas.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Rights } from '../../core/policies/rights.ts';
import { type EventStream, textFrame } from '../../core/streams/sse.ts';
import type { Guard } from '../../core/twins/guard.ts';
import type { AlertRecord } from '../../features/alerts/record.ts';
import type { AlertViews } from '../../features/alerts/views.ts';
import type { Commands } from '../../link/commands/commands.ts';
import type { DeviceCommand } from '../../link/commands/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Rows } from './rows.ts';
import type { DeviceRow, LiveEvents, LiveQuery } from './schemas.ts';

const MAX_WAITING = 100;
/** A reader that is this far behind gets nothing new, so its changes merge instead of piling up. */
const PAUSE_AT_BACKLOG = 256 * 1024;

export interface FeedParts {
  readonly data: Reader;
  readonly guard: Guard;
  readonly fleet: Fleet;
  readonly rows: Rows;
  readonly alertViews: AlertViews;
  readonly commands: Commands;
}

/** The two things about a row that change with no commit to its thing: time passes, policies change. */
interface Shown {
  readonly status: DeviceStatus;
  readonly rights: Rights;
}

/** What one page shows. It notes what changed, and asks the policy when it sends. */
export class Feed {
  readonly query: LiveQuery;
  readonly thingIds: ReadonlySet<string>;
  readonly #parts: FeedParts;
  readonly #principal: Principal;
  readonly #stream: EventStream;
  readonly #rowIds: ReadonlySet<string>;
  /** Null for a thing that the reader was told is gone. */
  readonly #shown = new Map<string, Shown | null>();
  readonly #changed: Set<string>;
  readonly #events = new Map<string, EventGroup>();
  readonly #alerts = new Map<string, AlertRecord>();
  readonly #stale = new Set<LiveEvents['refetch']['list']>();
  #commands: DeviceCommand[] = [];

  constructor(parts: FeedParts, principal: Principal, query: LiveQuery, stream: EventStream) {
    this.query = query;
    this.#parts = parts;
    this.#principal = principal;
    this.#stream = stream;
    this.#rowIds = new Set(query.row);
    this.thingIds = new Set([...this.#rowIds, ...(query.device === undefined ? [] : [query.device])]);
    this.#changed = new Set(this.thingIds);
    this.flush();
    this.#send('ready', {});
  }

  thingChanged(thingId: string): void {
    this.#changed.add(thingId);
  }

  commandChanged(command: DeviceCommand): void {
    if (command.thingId !== this.query.device) return;
    if (this.#commands.push(command) > MAX_WAITING) this.#commands.shift();
  }

  eventChanged(id: string, group: EventGroup): void {
    if (concern(this.#parts.data, this.#principal, group.thingId) === 'none') return;
    if (this.#events.size < MAX_WAITING) this.#events.set(id, group);
    else this.#stale.add('events');
  }

  alertChanged(id: string, alert: AlertRecord): void {
    if (!this.#parts.alertViews.shows(this.#principal, alert)) return;
    if (this.#alerts.size < MAX_WAITING) this.#alerts.set(id, alert);
    else this.#stale.add('alerts');
  }

  listChanged(list: LiveEvents['refetch']['list']): void {
    this.#stale.add(list);
  }

  recheck(): void {
    for (const thingId of this.thingIds) {
      const [was, is] = [
        this.#shown.get(thingId),
        this.#stateOf(this.#parts.fleet.find(this.#principal, thingId)),
      ];
      if (was?.status !== is?.status || was?.rights !== is?.rights) this.#changed.add(thingId);
    }
  }

  flush(): void {
    if (this.#stream.backlog > PAUSE_AT_BACKLOG) return;
    const { data, alertViews, commands } = this.#parts;
    const principal = this.#principal;
    if (this.#changed.size > 0) this.#sendThings();
    for (const command of this.#commands.splice(0))
      this.#send('command', commands.view(data, principal, command));
    for (const group of this.#events.values()) this.#send('event', viewEvent(data, principal, group));
    for (const alert of this.#alerts.values()) this.#send('alert', alertViews.view(principal, alert));
    for (const list of this.#stale) this.#send('refetch', { list });
    for (const waiting of [this.#changed, this.#events, this.#alerts, this.#stale]) waiting.clear();
  }

  #sendThings(): void {
    const { fleet, rows } = this.#parts;
    const changedRows: DeviceRow[] = [];
    for (const thingId of this.#changed) {
      const visible = fleet.find(this.#principal, thingId);
      if (!visible && this.#shown.get(thingId) !== null) this.#send('gone', { thingId });
      this.#shown.set(thingId, this.#stateOf(visible));
      if (!visible) continue;
      if (this.#rowIds.has(thingId)) changedRows.push(rows.row(this.#principal, visible));
      if (thingId === this.query.device) this.#send('device', rows.detail(this.#principal, visible));
    }
    if (changedRows.length > 0) this.#send('rows', changedRows);
  }

  #stateOf(visible: VisibleThing | undefined): Shown | null {
    if (!visible) return null;
    return {
      status: visible.status(Date.now()),
      rights: this.#parts.guard.rights(this.#principal, visible.twin),
    };
  }

  #send<Name extends keyof LiveEvents>(event: Name, payload: LiveEvents[Name] | undefined): void {
    if (payload !== undefined) this.#stream.send(textFrame(stringifyJson(payload), { event }));
  }
}
