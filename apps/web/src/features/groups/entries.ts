import { IconTopologyStar3 } from '@tabler/icons-react';
import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = {
  pages: { '/groups': () => import('./GroupsPage.tsx') },
  menu: [{ href: '/groups', label: 'Groups', icon: IconTopologyStar3, section: 'watch', order: 40 }],
};
