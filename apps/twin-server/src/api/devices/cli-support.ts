import { open, rename, rm } from 'node:fs/promises';
import type { Command } from 'commander';
import type { ClientOptions } from '../../base/cli/client.ts';
import { SetupError } from '../../base/errors.ts';
import type { Selection } from '../../core/fleet/schemas.ts';

export interface SelectionOptions {
  readonly search?: string;
  readonly filter?: string;
  readonly site?: string;
  readonly type?: string;
  readonly status?: Selection['status'];
}

export type ManyOptions = ClientOptions & SelectionOptions & { readonly all?: boolean };

export interface OutputOptions {
  readonly out?: string;
  readonly force?: boolean;
}

export function withSelectionOptions(command: Command): Command {
  return command
    .option('--search <words>', 'only devices with these words in their id or attributes')
    .option('--site <id>', 'only devices at this site, or below it')
    .option('--type <id>', 'only devices of this type')
    .option('--filter <rql>', 'only devices that match, such as \'eq(attributes/site,"north")\'')
    .option(
      '--status <status>',
      'online, asleep, offline, never-seen, revoked, fault, attention or simulated',
    );
}

export function selectionOf(
  thingIds: string[],
  { search: q, filter, site, type, status, all }: ManyOptions,
): Selection {
  if (thingIds.length > 0 || q || filter || site || type || status || all) {
    return { q, filter, site, type, status, thingIds: thingIds.length > 0 ? thingIds : undefined };
  }
  throw new SetupError(
    'Name some devices, or choose them with --search, --filter, --site, --type, --status or --all.',
  );
}

export function withOutputOptions(command: Command, fallback: string): Command {
  return command
    .option('-o, --out <file>', `where to write (default: ${fallback})`)
    .option('--force', 'replace that file');
}

export function devicePath(thingId: string): string {
  return `/api/fleet/devices/${encodeURIComponent(thingId)}`;
}

export function queryOf(values: Record<string, string | boolean | undefined>): URLSearchParams {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]));
}

/**
 * Writes keys to a file that only its owner can read. The file is claimed before `fetch` runs, so
 * that a path that cannot be written does not leave a device registered with its bundle lost.
 */
export async function saveSecret(
  path: string,
  replace: boolean,
  fetch: () => Promise<string | Uint8Array>,
): Promise<void> {
  const draft = replace ? `${path}.${process.pid}.tmp` : path;
  const file = await open(draft, 'wx', 0o600).catch((error: NodeJS.ErrnoException) => {
    throw new SetupError(
      error.code === 'EEXIST' ? `${path} exists. Choose another file, or add --force.` : error.message,
    );
  });
  try {
    await fetch()
      .then((content) => file.writeFile(content))
      .finally(() => file.close());
    if (replace) await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
