import { send } from './api.ts';
import { fileNameOf, saveFile } from './download.ts';

export function bundleFileName(thingId: string): string {
  return `${fileNameOf(thingId)}.json`;
}

export function saveBundle(thingId: string, bundle: unknown): void {
  const text = `${JSON.stringify(bundle, null, 2)}\n`;
  saveFile(bundleFileName(thingId), new Blob([text], { type: 'application/json' }));
}

export async function downloadBundle(thingId: string, passphrase?: string): Promise<void> {
  const input = { path: { thingId }, body: { passphrase } };
  saveBundle(thingId, await send('POST', '/api/fleet/devices/{thingId}/bundle', input));
}
