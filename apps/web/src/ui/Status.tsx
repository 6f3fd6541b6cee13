import {
  IconAlertTriangle,
  IconApi,
  IconBan,
  IconBellRinging,
  IconCircleDashed,
  IconCircleFilled,
  IconFlask,
  IconMoon,
  IconPencilOff,
  IconPlugConnectedX,
} from '@tabler/icons-react';
import type { DeviceRow } from '@twinseal/server/api/fleet';
import type { DeviceStatus } from '@twinseal/server/api/selection';
import type { ReactNode } from 'react';
import { type Look, Tag } from './Tag.tsx';

export const STATUS_LOOKS: Record<DeviceStatus | 'alert' | 'muted' | 'fault' | 'simulated', Look> = {
  online: { label: 'Online', tone: 'good', icon: IconCircleFilled },
  asleep: { label: 'Asleep', tone: 'calm', icon: IconMoon },
  offline: { label: 'Offline', tone: 'bad', icon: IconPlugConnectedX },
  'never-seen': { label: 'Never seen', tone: 'quiet', icon: IconCircleDashed },
  revoked: { label: 'Revoked', tone: 'quiet', icon: IconBan },
  'no-device': { label: 'API only', tone: 'quiet', icon: IconApi },
  alert: { label: 'Alert firing', tone: 'bad', icon: IconBellRinging },
  muted: { label: 'Readings dropped', tone: 'bad', icon: IconPencilOff },
  fault: { label: 'Sensor fault', tone: 'warn', icon: IconAlertTriangle },
  simulated: { label: 'Simulated', tone: 'quiet', icon: IconFlask },
};

export function StatusTags({ device }: { device: DeviceRow }): ReactNode {
  return (
    <>
      <Tag {...STATUS_LOOKS[device.status]} />
      {device.firingAlerts > 0 && <Tag {...STATUS_LOOKS.alert} />}
      {device.muted && <Tag {...STATUS_LOOKS.muted} />}
      {device.faults.length > 0 && <Tag {...STATUS_LOOKS.fault} />}
    </>
  );
}
