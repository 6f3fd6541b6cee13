import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Bundle } from '@twinseal/envelope';
import { note } from '../figures.ts';
import { registerFleet } from '../swarm.ts';
import { type Site, startSite } from './site.ts';

/** `--scale 10` makes it a million. */
export const REGISTERED = 100_000;
const DEVICES_PER_FILE = 1000;

export interface StoredFleet {
  /** It has one server, which has stopped. */
  readonly site: Site;
  readonly size: number;
  /** Those from number `first` up to `end`. */
  bundles(first: number, end: number): Bundle[];
}

/** A database in `folder`, with its devices' bundles. Only those that it lacks are registered. */
export async function openFleet(scale: number, folder: string): Promise<StoredFleet> {
  const [postgresFolder, bundleFolder] = [join(folder, 'postgres'), join(folder, 'bundles')];
  for (const each of [postgresFolder, bundleFolder]) mkdirSync(each, { recursive: true });
  // PostgreSQL may run as another user.
  chmodSync(folder, 0o711);
  const fileOf = (first: number): string => join(bundleFolder, `${first}.json`);
  const site = await startSite('postgres', postgresFolder);
  const wanted = REGISTERED * scale;
  let size = readdirSync(bundleFolder).length * DEVICES_PER_FILE;
  if (size < wanted) note(`registering ${(wanted - size).toLocaleString('en')} devices`);
  for (; size < wanted; size += DEVICES_PER_FILE)
    writeFileSync(fileOf(size), JSON.stringify(await registerFleet(site.first, DEVICES_PER_FILE, size)));
  await site.first.stop();
  return {
    site,
    size,
    bundles(first, end) {
      const skipped = first % DEVICES_PER_FILE;
      const bundles: Bundle[] = [];
      for (let start = first - skipped; start < end; start += DEVICES_PER_FILE)
        bundles.push(...JSON.parse(readFileSync(fileOf(start), 'utf8')));
      return bundles.slice(skipped, skipped + end - first);
    },
  };
}
