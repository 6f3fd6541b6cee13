import type { Selection } from '../../core/fleet/schemas.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import { thingsAt } from '../../core/sites/things-at.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Needs } from '../feature.ts';
import { isOpenToEditor, type Viewing } from './access.ts';
import { MAX_DEVICES } from './limits.ts';

export interface Selected<Item> {
  readonly items: Item[];
  /** More match than the limit. */
  readonly partial: boolean;
}

type Describe<Item> = (visible: VisibleThing, reader: Reader) => Item | undefined;

/** Finds devices for the tiles of one board, all from one walk through the fleet unless the site is large. */
export class Selector {
  readonly #parts: Needs<'data' | 'fleet'>;
  readonly #viewing: Viewing;
  readonly #signal: AbortSignal | undefined;
  #atSite: Promise<Selected<string>> | undefined;

  constructor(parts: Needs<'data' | 'fleet'>, viewing: Viewing, signal?: AbortSignal) {
    this.#signal = signal;
    this.#parts = parts;
    this.#viewing = viewing;
  }

  /** What `describe` makes of the first devices at the site that the selection matches. */
  async select<Item>(selection: Selection, limit: number, describe: Describe<Item>): Promise<Selected<Item>> {
    if (selection.thingIds) return this.#walk(selection, limit, describe);
    this.#atSite ??= this.#findAtSite();
    const { items: thingIds, partial } = await this.#atSite;
    return this.#walk(partial ? selection : { ...selection, thingIds }, limit, describe);
  }

  /** Where things are not in memory, a small site must not cost a walk through a large fleet. */
  async #findAtSite(): Promise<Selected<string>> {
    const [{ data, fleet }, { site }] = [this.#parts, this.#viewing];
    const thingIds = site && !fleet.isInMemory ? await thingsAt(data, site.id, MAX_DEVICES.board) : undefined;
    return this.#walk({ thingIds }, MAX_DEVICES.board, ({ thingId }) => thingId);
  }

  async #walk<Item>(selection: Selection, limit: number, describe: Describe<Item>): Promise<Selected<Item>> {
    const { principal, site } = this.#viewing;
    const items: Item[] = [];
    if (selection.thingIds?.length === 0) return { items, partial: false };
    const thingIds = selection.thingIds && [...new Set(selection.thingIds)];
    const pages = this.#parts.fleet.pages(
      principal,
      { ...selection, thingIds, site: site?.id },
      (visible, reader) =>
        isOpenToEditor(reader, this.#viewing, visible) ? describe(visible, reader) : undefined,
      this.#signal,
    );
    for await (const page of pages) if (items.push(...page) > limit) break;
    return { items: items.slice(0, limit), partial: items.length > limit };
  }
}
