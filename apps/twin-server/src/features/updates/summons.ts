import { setTimeout as sleep } from 'node:timers/promises';
import { REPORT_REQUEST, UPDATE_WIRE } from '@twinseal/envelope';
import { changesOf } from '../../core/changes/kind.ts';
import { ownerOfKey } from '../../storage/contract/partitions.ts';
import type { Found } from '../../storage/contract/scan.ts';
import type { Needs } from '../feature.ts';
import {
  devicesByKey,
  firmwareRecords,
  keySteps,
  rolloutRecords,
  updateRecords,
  updatesByState,
} from './record.ts';

/** Each request brings a report, an offer and a signature check, so a large stage is asked over some time. */
const REQUESTS_AT_ONCE = 5;
const PAUSE_MS = 10;

/**
 * Asks connected devices for a report when there is news for them. Nothing is lost if a server stops
 * midway: that ends its sessions, and each new session starts with a report.
 */
export function summonOnNews(needs: Needs<'data' | 'changes' | 'sealed' | 'lifecycle'>): void {
  const { data, changes, sealed, lifecycle } = needs;
  const underWay = new Set<Promise<void>>();
  let isStopped = false;

  async function ask(pages: AsyncIterable<Found<unknown>[]>): Promise<void> {
    let asked = 0;
    for await (const page of pages) {
      for (const { key } of page) {
        if (isStopped) return;
        const peer = sealed.peer(ownerOfKey(key), UPDATE_WIRE.deviceAbility);
        peer?.ask(REPORT_REQUEST);
        if (peer && ++asked % REQUESTS_AT_ONCE === 0) await sleep(PAUSE_MS);
      }
    }
  }

  function summon(pages: AsyncIterable<Found<unknown>[]>): void {
    const asking: Promise<void> = ask(pages)
      .catch(lifecycle.onError)
      .finally(() => void underWay.delete(asking));
    underWay.add(asking);
  }

  changes.follow(changesOf(rolloutRecords), 'all', ({ key, before, after }) => {
    if (after?.state !== 'running' || (before?.state === 'running' && before.stage === after.stage)) return;
    const query = { index: updatesByState, from: `${key}/waiting/`, to: `${key}/waiting/${after.stage}` };
    summon(data.scan(updateRecords, query));
  });
  changes.follow(changesOf(keySteps), 'all', ({ key }) =>
    summon(data.scan(firmwareRecords, { index: devicesByKey, equals: key })),
  );
  lifecycle.add({
    stop: async () => {
      isStopped = true;
      await Promise.all(underWay);
    },
  });
}
