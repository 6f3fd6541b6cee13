import { IconCategory } from '@tabler/icons-react';
import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = {
  pages: { '/types/:typeId?': () => import('./TypesPage.tsx') },
  menu: [
    { href: '/types', label: 'Types', icon: IconCategory, section: 'manage', order: 6, role: 'operator' },
  ],
};
