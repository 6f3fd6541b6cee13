import type { Readable } from 'node:stream';
import type { Bundle } from '@twinseal/envelope';
import { ApiError } from '../../base/errors.ts';
import { inGroups } from '../../base/pacing.ts';
import { zipBundles } from '../../core/devices/archive.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Needs } from '../feature.ts';

/** A zip without its 64-bit extension holds 65,535 files. */
const MAX_BUNDLES = 50_000;

/** The present bundles of these things. Each is checked and audited as a single download is. */
export async function archiveOf(
  { deviceKeys }: Needs<'deviceKeys'>,
  principal: Principal,
  thingIds: readonly string[],
): Promise<{ archive: Readable; count: number; leftOut: number }> {
  if (thingIds.length > MAX_BUNDLES) {
    const message = `An archive holds at most ${MAX_BUNDLES} bundles, and these are ${thingIds.length} things.`;
    throw new ApiError(413, 'devices:bundles.toomany', message, 'Select fewer devices at a time.');
  }
  const bundles: Bundle[] = [];
  const refusals: string[] = [];
  await inGroups(thingIds, async (thingId) => {
    try {
      bundles.push((await deviceKeys.download(principal, thingId)) as Bundle);
    } catch (error) {
      if (!(error instanceof ApiError) || error.status >= 500) throw error;
      refusals.push(error.message);
    }
  });
  if (bundles.length === 0) {
    const message = 'There is no bundle here that you may download.';
    throw new ApiError(403, 'devices:bundle.forbidden', message, refusals[0]);
  }
  const notes = refusals.length > 0 ? { 'LEFT-OUT.txt': `${refusals.join('\n')}\n` } : undefined;
  return { archive: zipBundles(bundles, notes), count: bundles.length, leftOut: refusals.length };
}
