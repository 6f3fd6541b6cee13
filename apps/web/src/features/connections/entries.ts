import { IconPlugConnected } from '@tabler/icons-react';
import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = {
  pages: { '/connections': () => import('./ConnectionsPage.tsx') },
  menu: [
    {
      href: '/connections',
      label: 'Connections',
      icon: IconPlugConnected,
      section: 'manage',
      order: 50,
      role: 'admin',
    },
  ],
};
