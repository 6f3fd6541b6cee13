import { IconBuildingWarehouse } from '@tabler/icons-react';
import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = {
  pages: { '/sites/:siteId?': () => import('./SitesPage.tsx') },
  menu: [
    {
      href: '/sites',
      label: 'Sites',
      icon: IconBuildingWarehouse,
      section: 'manage',
      order: 5,
      role: 'admin',
    },
  ],
};
