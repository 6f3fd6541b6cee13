import type { DeviceDetail, DeviceRow } from '@twinseal/server/api/fleet';
import { useState } from 'react';
import { usePathname } from 'wouter/use-browser-location';
import { RequestError } from './api.ts';
import { useLive } from './live.ts';
import { useGet } from './query.ts';

/** The dashboard's address for a device. */
export function deviceHref(thingId: string, tab?: string): string {
  const base = `/devices/${encodeURIComponent(thingId)}`.replaceAll('%3A', ':');
  return tab ? `${base}/${tab}` : base;
}

/** The id in `/devices/ID/…`. The router's own parameters are half decoded, which breaks a `%`. */
export function useThingIdInPath(): string {
  return decodeURIComponent(usePathname().split('/')[2] ?? '');
}

/** A device, kept current by the live stream. */
export function useDevice(thingId: string): { device?: DeviceDetail; error: Error | null } {
  const first = useGet('/api/fleet/devices/{thingId}', { path: { thingId } });
  const [live, setLive] = useState<DeviceDetail | 'gone'>();
  useLive(
    { device: thingId },
    {
      device: (device) => device.thingId === thingId && setLive(device),
      gone: (gone) => gone.thingId === thingId && setLive('gone'),
    },
  );
  if (live !== 'gone') return { device: live ?? first.data, error: first.error };
  return { error: new RequestError(404, 'There is no such device, or you may not see it.') };
}

/** Whether what the device last reported may no longer be true. */
export function isStale({ status }: DeviceRow): boolean {
  return status === 'offline' || status === 'revoked';
}

/** Whether it was heard under an earlier key, and not yet under its present one. */
export function awaitsNewBundle({ key, lastSeen }: DeviceDetail): boolean {
  return key !== null && key.state !== 'revoked' && lastSeen !== null && lastSeen < key.issuedAt;
}
