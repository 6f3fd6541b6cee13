import { type Icon, IconCpu, IconLayoutDashboard, IconShieldLock } from '@tabler/icons-react';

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
  ],
  protect: [
    {
      href: '/security',
      label: 'Security',
      icon: IconShieldLock,
      count: '/api/fleet/events?open=true&limit=1',
    },
  ],
};
