import {
  type Icon,
  IconBell,
  IconCpu,
  IconFlask2,
  IconKey,
  IconLayoutDashboard,
  IconMap2,
  IconShieldLock,
  IconTopologyStar3,
  IconUsers,
} from '@tabler/icons-react';

export interface Destination {
  href: string;
  label: string;
  icon: Icon;
  /** Other addresses that belong to it. */
  covers?: string[];
  /** A list whose `total` shows beside the label. */
  count?: string;
}

export const NAVIGATION: Record<string, Destination[]> = {
  watch: [
    { href: '/', label: 'Overview', icon: IconLayoutDashboard },
    { href: '/fleet', label: 'Fleet', icon: IconCpu, covers: ['/devices', '/register'] },
    { href: '/map', label: 'Map', icon: IconMap2 },
    { href: '/groups', label: 'Groups', icon: IconTopologyStar3 },
    { href: '/alerts', label: 'Alerts', icon: IconBell, count: '/api/fleet/alerts?state=firing&limit=1' },
  ],
  protect: [
    {
      href: '/security',
      label: 'Security',
      icon: IconShieldLock,
      count: '/api/fleet/events?open=true&limit=1',
    },
    { href: '/keys', label: 'Keys', icon: IconKey },
    { href: '/access', label: 'Access', icon: IconUsers },
  ],
  learn: [{ href: '/lab', label: 'Cipher lab', icon: IconFlask2 }],
};
