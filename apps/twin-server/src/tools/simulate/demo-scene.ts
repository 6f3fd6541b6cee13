import { ApiError } from '../../base/errors.ts';
import { writeGrants } from '../../core/sites/grants.ts';
import { place } from '../../core/sites/placement.ts';
import { siteOf, siteRecords } from '../../core/sites/record.ts';
import { Sites } from '../../core/sites/sites.ts';
import { findThing } from '../../core/twins/record.ts';
import { setType, type TypeRecord, typeOf, typeRecords } from '../../core/types/record.ts';
import { ruleRecords } from '../../features/alerts/record.ts';
import { Boards } from '../../features/boards/boards.ts';
import { Pictures } from '../../features/boards/pictures.ts';
import { boardRecords } from '../../features/boards/record.ts';
import type { Needs } from '../../features/feature.ts';
import { Types } from '../../features/types/types.ts';
import { records, type Transaction } from '../../storage/contract/collection.ts';
import { TILES } from './demo-board.ts';
import { DEVICES, type DemoDevice, NURSERY, OFFICE, OWNER, typeIdOf } from './demo-devices.ts';
import { RULES, writePast } from './demo-past.ts';
import { drawPlan, PLANS } from './demo-plans.ts';
import { KINDS, type Kind } from './kinds.ts';
import { MODELS } from './models.ts';

const BOARD_ID = 'demo';
const SITES = { [NURSERY]: 'Demo nursery', [OFFICE]: 'Demo head office' };
const TYPES: Record<Kind, string> = {
  climate: 'Demo climate sensor',
  weather: 'Demo weather station',
  badge: 'Demo badge',
  meter: 'Demo energy meter',
};
const DECIMALS: Record<string, number> = { '°C': 1, 'm/s': 1, '%': 0, hPa: 0, W: 0 };

/**
 * What the demo has made, each noted in the transaction that made it: `scene`, `site:ID`, `type:ID`, and
 * `thing:ID` with its twin's time of creation. So nothing is made twice, and nothing of a user's is taken.
 */
const made = records<number>('demo-made');

type Parts = Needs<'data' | 'vault' | 'users' | 'fleet'>;

function typeFor(kind: Kind): TypeRecord {
  const { declarations } = MODELS[kind]('');
  return {
    id: typeIdOf(kind),
    name: TYPES[kind],
    properties: declarations.flatMap((item) =>
      'feature' in item ? { ...item, type: item.type ?? 'number', precision: DECIMALS[item.unit ?? ''] } : [],
    ),
    commands: declarations.filter((item) => 'command' in item),
    siteSettings: {},
  };
}

function writeScene(transaction: Transaction, author: string): void {
  const { now } = transaction;
  if (transaction.get(made, 'scene')) return;
  transaction.write(made, 'scene', now);
  for (const [id, name] of Object.entries(SITES)) {
    if (transaction.get(siteRecords, id)) continue;
    const site = {
      id,
      name,
      timeZone: 'Europe/Amsterdam',
      parentId: null,
      childIds: [],
      members: {},
      recipients: [],
    };
    transaction.write(siteRecords, id, site);
    writeGrants(transaction, id);
    transaction.write(made, `site:${id}`, now);
  }
  for (const type of KINDS.map(typeFor)) {
    if (transaction.get(typeRecords, type.id)) continue;
    transaction.write(typeRecords, type.id, type);
    transaction.write(made, `type:${type.id}`, now);
  }
  for (const rule of RULES)
    transaction.write(ruleRecords, rule.id, { ...rule, enabled: true, author, since: now });
  if (transaction.get(boardRecords, BOARD_ID)) return;
  const saved = { revision: 1, author: OWNER.name, savedBy: OWNER.name, savedAt: now };
  transaction.write(boardRecords, BOARD_ID, {
    id: BOARD_ID,
    name: 'Demo board',
    sharing: 'everyone',
    siteId: null,
    tiles: TILES,
    ...saved,
  });
}

/** A user may have given the thing a policy that keeps the demo out. */
function tryToPlace(transaction: Transaction, { thingId, siteId }: DemoDevice): void {
  try {
    place(transaction, OWNER, thingId, siteId);
  } catch (error) {
    ignoreRefusal(error);
  }
}

function furnish(transaction: Transaction, device: DemoDevice): void {
  const { thingId, siteId, kind } = device;
  const [twin, typeId] = [findThing(transaction, thingId), typeIdOf(kind)];
  if (!twin || transaction.get(made, `thing:${thingId}`) === twin.created) return;
  transaction.write(made, `thing:${thingId}`, twin.created);
  if (
    transaction.get(made, `site:${siteId}`) &&
    transaction.get(siteRecords, siteId) &&
    !siteOf(transaction, twin.thing)
  )
    tryToPlace(transaction, device);
  if (
    transaction.get(made, `type:${typeId}`) &&
    transaction.get(typeRecords, typeId) &&
    !typeOf(transaction, thingId)
  )
    setType(transaction, thingId, typeId);
  writePast(transaction, device, twin);
}

/** Gives the demo's devices their sites, types, past, rules and board. `actor` is the subject that asked. */
export async function setScene({ data, users }: Parts, actor: string): Promise<void> {
  if (!data.get(made, 'scene')) {
    const pictures = new Pictures(data);
    for (const { pictureId, blocks } of PLANS) await pictures.add(OWNER, drawPlan(blocks), pictureId);
    // A rule reads with a user's rights. At the very first start, the user `admin` is about to be made.
    const author =
      users.find(actor.replace(/^local:/, '')) ?? users.list().find(({ role }) => role === 'admin');
    await data.transact((transaction) => writeScene(transaction, author?.name ?? 'admin'));
  }
  for (const device of DEVICES) await data.transact((transaction) => furnish(transaction, device));
}

function ignoreRefusal(error: unknown): void {
  if (!(error instanceof ApiError) || error.status >= 500) throw error;
}

/** Call it once the devices are gone. A site or type that others use stays, and so does a board that was edited. */
export async function clearScene(parts: Parts): Promise<void> {
  const { data } = parts;
  if (data.get(boardRecords, BOARD_ID)?.revision === 1) await new Boards(parts).remove(OWNER, BOARD_ID);
  for (const key of [...data.all(made).keys()]) {
    const [kind, id = ''] = key.split(':');
    if (kind === 'site') await new Sites(data).remove(OWNER, id).catch(ignoreRefusal);
    if (kind === 'type') await new Types(data).remove(OWNER, id).catch(ignoreRefusal);
  }
  await data.transact((transaction) => {
    for (const { id } of RULES)
      if (transaction.get(ruleRecords, id)) transaction.write(ruleRecords, id, null);
    for (const key of data.all(made).keys()) {
      const [kind, id = ''] = key.split(':');
      const stays =
        (kind === 'site' && transaction.get(siteRecords, id)) ||
        (kind === 'type' && transaction.get(typeRecords, id));
      if (!stays) transaction.write(made, key, null);
    }
  });
}
