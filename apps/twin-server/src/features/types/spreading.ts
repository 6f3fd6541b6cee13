import { hash } from 'node:crypto';
import type { Consumer } from '../../core/changes/consumer.ts';
import { type DurableKind, durableKind } from '../../core/changes/kind.ts';
import { policies } from '../../core/policies/record.ts';
import { siteRecords } from '../../core/sites/record.ts';
import { type ThingChange, things } from '../../core/twins/record.ts';
import { byType, idOf, type TypeRecord, typeRecords, typings } from '../../core/types/record.ts';
import type { Store } from '../../storage/contract/store.ts';
import type { Needs } from '../feature.ts';
import { inherit } from './inheritance.ts';

const THINGS_AT_ONCE = 200;

interface Occasion {
  readonly thingId: string;
  readonly edit?: ThingChange;
}

/** A new type, a move to another site, or an edit that may have cleared or chosen a setting. */
const OCCASIONS: DurableKind<Occasion>[] = [
  durableKind(typings, ({ key, change }) => (change ? { thingId: key } : undefined)),
  durableKind(policies, ({ key }) => ({ thingId: key })),
  {
    ...durableKind(things, ({ key, change }) =>
      'cause' in change ? { thingId: key, edit: change } : undefined,
    ),
    skipsFrequent: true,
  },
];

/** Names all that decides which settings the things of a type are offered. */
export function settingsDigest(data: Store, { properties, siteSettings }: TypeRecord): string {
  const defaults = properties.flatMap((property) =>
    property.default === undefined ? [] : [idOf(property), property.default],
  );
  const sites = Object.keys(siteSettings).length > 0 ? [...data.all(siteRecords).values()] : [];
  const tree = sites.map(({ id, parentId }) => `${id} ${parentId}`).sort();
  return hash('sha256', JSON.stringify([defaults, siteSettings, tree]), 'base64');
}

/** Keeps things in step with their types. Until there is a type, it does nothing. */
export class Spreading {
  readonly #needs: Needs<'data' | 'changes' | 'cluster'>;
  #consumer: Consumer<Occasion> | undefined;

  constructor(needs: Needs<'data' | 'changes' | 'cluster'>) {
    this.#needs = needs;
  }

  start(): void {
    const { data, changes } = this.#needs;
    if (this.#consumer || data.all(typeRecords).size === 0) return;
    this.#consumer = changes.consume({
      name: 'types',
      kinds: OCCASIONS,
      handle: (events) => this.#handle(events),
    });
  }

  async stop(): Promise<void> {
    await this.#consumer?.stop();
  }

  /** Goes through the things of each type whose settings changed. A pass that is cut short starts again. */
  async spread(): Promise<void> {
    const { data, cluster } = this.#needs;
    if (!cluster.leads) return;
    for (const type of [...data.all(typeRecords).values()]) {
      const digest = settingsDigest(data, type);
      if (digest === type.spread) continue;
      for await (const page of data.scan(typings, {
        index: byType,
        equals: type.id,
        pageSize: THINGS_AT_ONCE,
      }))
        await this.#handle(page.map(({ key }) => ({ thingId: key })));
      await data.transact((transaction) => {
        const current = transaction.get(typeRecords, type.id);
        if (!current) return;
        // A later site of a deleted one's id must inherit nothing.
        const alive = Object.entries(current.siteSettings).filter(([id]) => transaction.get(siteRecords, id));
        // Settings that changed meanwhile may since have changed back, so such a pass proves nothing.
        const spread = current === type ? digest : undefined;
        transaction.write(typeRecords, type.id, {
          ...current,
          siteSettings: Object.fromEntries(alive),
          spread,
        });
      });
    }
  }

  async #handle(occasions: Occasion[]): Promise<void> {
    const { data } = this.#needs;
    const edits = new Map<string, ThingChange[]>();
    for (const { thingId, edit } of occasions) {
      if (!edits.has(thingId)) edits.set(thingId, []);
      if (edit) edits.get(thingId)?.push(edit);
    }
    const typed = await data.read((reader) =>
      [...edits.keys()].filter((thingId) => reader.get(typings, thingId)),
    );
    while (typed.length > 0) {
      const some = typed.splice(0, THINGS_AT_ONCE);
      await data.transact((transaction) => {
        for (const thingId of some) inherit(transaction, thingId, edits.get(thingId));
      });
    }
  }
}
