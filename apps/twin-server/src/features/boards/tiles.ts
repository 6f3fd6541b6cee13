import { clock } from '../../base/time/clock.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import { siteRecords } from '../../core/sites/record.ts';
import { typeRecords } from '../../core/types/record.ts';
import type { Needs } from '../feature.ts';
import type { Viewing } from './access.ts';
import { positionOf, readValue } from './devices.ts';
import { MAX_DEVICES } from './limits.ts';
import { planFor } from './plans.ts';
import { pictureRecords } from './record.ts';
import type { Devices, ShownTile, Tile } from './schemas.ts';
import type { Selector } from './selector.ts';

const RECENT_MS = 7 * 86_400_000;
const ALERTS_LOOKED_AT = 500;
const MAX_ALERTS = 50;

export type TileParts = Needs<'data' | 'fleet'>;
type Content = Pick<ShownTile, 'thingIds' | 'partial' | 'missing' | 'notice' | 'plan' | 'alerts'>;
type DeviceTile = Exclude<Tile, { type: 'plan' | 'alerts' }>;

const nothing = (notice: string): Content => ({ thingIds: [], notice });

function suits(tile: DeviceTile, visible: VisibleThing): boolean {
  if (tile.type === 'grid') return true;
  if (tile.type === 'map') return positionOf(visible) !== undefined;
  if (tile.type === 'control')
    return visible.description.commands.some(({ command }) => command === tile.command);
  return readValue(visible, tile.property) !== undefined;
}

function whyEmpty(tile: DeviceTile): string {
  if (tile.type === 'grid')
    return tile.devices ? 'No device here matches this tile.' : 'There are no devices here yet.';
  if (tile.type === 'control') return `No device here has the command ${tile.command}.`;
  return `No device here reports ${tile.type === 'map' ? 'a position' : tile.property}, or it is hidden.`;
}

/** Works out what each tile of a board shows one viewer at one site. */
export class TileResolver {
  readonly #parts: TileParts;
  readonly #viewing: Viewing;
  readonly #selector: Selector;
  readonly #shown = new Set<string>();

  constructor(parts: TileParts, viewing: Viewing, selector: Selector) {
    this.#parts = parts;
    this.#viewing = viewing;
    this.#selector = selector;
  }

  async resolve(tile: Tile): Promise<ShownTile> {
    if (tile.type === 'plan') {
      const { plans: _plans, ...frame } = tile;
      return { ...frame, ...(await this.#plan(tile)) };
    }
    const { devices = {}, ...frame } = tile;
    if (devices.type && !this.#parts.data.get(typeRecords, devices.type))
      return { ...frame, ...nothing('Its device type was deleted.') };
    const missing = await this.#countMissing(devices.thingIds);
    if (missing > 0 && missing === new Set(devices.thingIds).size) {
      const notice =
        missing > 1 ? 'Its devices were deleted, or are hidden.' : 'Its device was deleted, or is hidden.';
      return { ...frame, ...nothing(notice) };
    }
    const content = tile.type === 'alerts' ? await this.#alerts(devices) : await this.#devices(tile, devices);
    return { ...frame, ...content, missing };
  }

  async #devices(tile: DeviceTile, devices: Devices): Promise<Content> {
    const limit = MAX_DEVICES[tile.type === 'chart' || tile.type === 'control' ? tile.type : 'tile'];
    const pick = (visible: VisibleThing): string | undefined =>
      suits(tile, visible) ? visible.thingId : undefined;
    const { items, partial } = await this.#selector.select(devices, limit, pick);
    if (items.length === 0) return nothing(whyEmpty(tile));
    // A tile that cannot show every device must not look calm while one of the others is in alarm.
    const urgent = partial && tile.type !== 'control' ? await this.#inAlarm(tile, devices, limit) : [];
    return this.#withinLimit([...new Set([...urgent, ...items])].slice(0, limit), partial);
  }

  async #inAlarm(tile: DeviceTile, devices: Devices, limit: number): Promise<string[]> {
    const { items } = await this.#selector.select(
      { ...devices, status: 'attention' },
      limit,
      (visible, reader) => {
        const alerts = this.#parts.fleet.alerts.firingOn(reader, this.#viewing.principal, visible.thingId);
        return alerts.length > 0 && suits(tile, visible) ? visible.thingId : undefined;
      },
    );
    return items;
  }

  async #plan({ plans }: Extract<Tile, { type: 'plan' }>): Promise<Content> {
    const { data } = this.#parts;
    const plan = await data.read((reader) => planFor(reader, this.#viewing, plans));
    if (!plan) return nothing('There is no floor plan for this site.');
    if (!data.get(pictureRecords, plan.pictureId)) return nothing('Its picture was deleted.');
    const pinned = plan.pins.map(({ thingId }) => thingId);
    const { items } = await this.#selector.select(
      { thingIds: pinned },
      MAX_DEVICES.tile,
      ({ thingId }) => thingId,
    );
    const content = this.#withinLimit(items, false);
    const shown = new Set(content.thingIds);
    const otherSiteId = plan.siteId === this.#viewing.site?.id ? null : plan.siteId;
    return {
      ...content,
      missing: await this.#countMissing(pinned),
      plan: {
        pictureId: plan.pictureId,
        pins: plan.pins.filter(({ thingId }) => shown.has(thingId)),
        siteName: otherSiteId ? data.get(siteRecords, otherSiteId)?.name : undefined,
      },
    };
  }

  async #alerts(devices: Devices): Promise<Content> {
    const { principal, site } = this.#viewing;
    const query = { site: site?.id, since: clock.now() - RECENT_MS, limit: ALERTS_LOOKED_AT };
    const recent = await this.#parts.fleet.alerts.recent(principal, query);
    const thingIds = recent
      .flatMap(({ thingId }) => thingId ?? [])
      .filter((thingId) => devices.thingIds?.includes(thingId) ?? true);
    const { items } = await this.#selector.select(
      { ...devices, thingIds },
      ALERTS_LOOKED_AT,
      ({ thingId, name }) => [thingId, name || thingId] as const,
    );
    const names = new Map<string | null, string | null>(items);
    if (Object.keys(devices).length === 0) names.set(null, null);
    const matching = recent.filter(({ thingId }) => names.has(thingId));
    const isCut = (list: typeof recent, length: number): boolean => list[length - 1]?.resolvedAt === null;
    return {
      thingIds: [],
      partial: isCut(matching, MAX_ALERTS + 1) || isCut(recent, ALERTS_LOOKED_AT),
      alerts: matching
        .slice(0, MAX_ALERTS)
        .map(({ thingId, ruleName, severity, message, firedAt, resolvedAt, acknowledged }) => ({
          name: names.get(thingId) ?? null,
          ruleName,
          severity,
          message,
          firedAt,
          resolvedAt,
          acknowledged: !!acknowledged,
          note: acknowledged?.note,
        })),
    };
  }

  /** Devices at other sites are not missing: one tile may name a device at each. */
  #countMissing(thingIds: readonly string[] = []): Promise<number> {
    const { data, fleet } = this.#parts;
    return data.read(
      (reader) =>
        [...new Set(thingIds)].filter((id) => !fleet.find(reader, this.#viewing.principal, id)).length,
    );
  }

  #withinLimit(wanted: string[], partial: boolean): Content {
    const shown = this.#shown;
    const thingIds = wanted.filter(
      (id) => shown.has(id) || (shown.size < MAX_DEVICES.board && shown.add(id)),
    );
    return { thingIds: thingIds.sort(), partial: partial || thingIds.length < wanted.length };
  }
}
