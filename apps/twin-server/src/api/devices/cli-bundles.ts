import type { ClientOptions } from '../../base/cli/client.ts';
import { print, printable } from '../../base/cli/output.ts';
import { bundleFileName, bundleText } from '../../core/devices/archive.ts';
import { type OutputOptions, saveSecret } from './cli-support.ts';

export const BUNDLE_DESTINATION = 'THING_ID.bundle.json, or standard output with --json';

/** Saves the bundle that `fetch` gets. Under `--json` with no `--out` it prints the bundle instead. */
export async function deliverBundle(
  thingId: string,
  options: ClientOptions & OutputOptions,
  fetch: () => Promise<object>,
): Promise<void> {
  if (options.json && options.out === undefined) return print(options, await fetch(), '');
  const file = options.out ?? bundleFileName(thingId);
  await saveSecret(file, options.force === true, async () => bundleText(await fetch()));
  print(
    options,
    { thingId, file },
    `The bundle of ${printable(thingId)} is in ${file}. It holds a key, so keep it private.\n` +
      `For a board: twinseal flash ${file}\nWithout one:  twinseal device run ${file}`,
  );
}
