import { IconBell } from '@tabler/icons-react';
import type { Entries } from '../../lib/entries.ts';
import { useGet } from '../../lib/query.ts';

export const entries: Entries = {
  pages: { '/alerts/:tab?': () => import('./AlertsPage.tsx') },
  menu: [
    {
      href: '/alerts',
      label: 'Alerts',
      icon: IconBell,
      section: 'watch',
      order: 50,
      useCount: () =>
        useGet('/api/fleet/alerts', { query: { state: 'firing', limit: 1 }, every: 5000 }).data?.total,
    },
  ],
};
