import type { Crash } from '@twinseal/envelope';
import { byLatestCrash, restarts, type StoredRestart } from '../../core/devices/restarts.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Store } from '../../storage/contract/collection.ts';
import type { CrashGroup, CrashList, CrashView, RestartView } from './schemas.ts';

/** A log or a backtrace can tell anything about a device, so it takes the right to read all of its twin. */
export const WHOLE_THING = 'thing:/';

const MAX_DEVICES_READ = 5000;
const MAX_GROUPS = 200;
const DEVICES_NAMED = 5;

const hex = (value: number): string => `0x${value.toString(16).padStart(8, '0')}`;

export function viewRestart({
  at,
  reason,
  version,
  build,
  crash,
  crashedVersion,
}: StoredRestart): RestartView {
  return { at, reason, version, build, crash: crash && viewCrash(crash, crashedVersion) };
}

function viewCrash({ build, cause, backtrace, registers }: Crash, version: string | null): CrashView {
  return {
    version,
    build,
    cause,
    backtrace: backtrace.map((frame) => (typeof frame === 'number' ? hex(frame) : frame)),
    registers: Object.fromEntries(Object.entries(registers).map(([name, value]) => [name, hex(value)])),
  };
}

/** The crashes of the devices that crashed last, as far as `principal` may see them. */
export async function groupCrashes(data: Store, principal: Principal): Promise<CrashList> {
  const groups = new Map<string, CrashGroup>();
  let devicesRead = 0;
  for await (const page of data.scan(restarts, { index: byLatestCrash })) {
    const visible = await data.read((reader) =>
      page.filter(({ key }) => new Guard(reader).can(principal, findThing(reader, key), 'READ', WHOLE_THING)),
    );
    for (const { key, value } of visible) addDevice(groups, key, value.items);
    devicesRead += page.length;
    if (devicesRead >= MAX_DEVICES_READ) break;
  }
  const items = [...groups.values()].sort((a, b) => b.lastAt - a.lastAt);
  return {
    items: items.slice(0, MAX_GROUPS),
    partial: devicesRead >= MAX_DEVICES_READ || items.length > MAX_GROUPS,
  };
}

function addDevice(groups: Map<string, CrashGroup>, thingId: string, items: readonly StoredRestart[]): void {
  const counted = new Set<CrashGroup>();
  for (const { at, crash, crashedVersion } of items) {
    if (!crash) continue;
    const { registers, ...view } = viewCrash(crash, crashedVersion);
    const key = JSON.stringify([view.version, view.build, view.cause, view.backtrace.slice(0, 3)]);
    const group = groups.get(key) ?? { ...view, count: 0, deviceCount: 0, thingIds: [], lastAt: at };
    groups.set(key, group);
    group.count++;
    group.lastAt = Math.max(group.lastAt, at);
    if (counted.has(group)) continue;
    counted.add(group);
    if (++group.deviceCount <= DEVICES_NAMED) group.thingIds.push(thingId);
  }
}
