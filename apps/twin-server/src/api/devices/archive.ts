import type { Bundle } from '@twinseal/envelope';

const MAX_STEM_LENGTH = 100;

/** A name that is safe on every file system, whatever the thing is called. */
export function bundleFileName(thingId: string, copy = 1): string {
  const stem = thingId.replace(/[^\w-]+/g, '_').slice(0, MAX_STEM_LENGTH);
  return `${stem}${copy > 1 ? `.${copy}` : ''}.bundle.json`;
}

export function bundleText(bundle: object): string {
  return `${JSON.stringify(bundle, null, 2)}\n`;
}

/** One file per bundle, readable by its owner alone once unpacked. */
export async function zipBundles(bundles: readonly Bundle[]): Promise<Buffer> {
  const { zipSync } = await import('fflate');
  const copies = new Map<string, number>();
  const files: Record<string, Uint8Array> = {};
  for (const bundle of bundles) {
    // Ids that differ only in case or punctuation would otherwise overwrite each other.
    const name = bundleFileName(bundle.thingId).toLowerCase();
    const copy = (copies.get(name) ?? 0) + 1;
    copies.set(name, copy);
    files[bundleFileName(bundle.thingId, copy)] = Buffer.from(bundleText(bundle));
  }
  const unix = 3;
  return Buffer.from(zipSync(files, { level: 0, os: unix, attrs: 0o100600 << 16 }));
}
