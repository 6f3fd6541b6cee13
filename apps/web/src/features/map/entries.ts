import { IconMap2 } from '@tabler/icons-react';
import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = {
  pages: { '/map': () => import('./MapPage.tsx') },
  menu: [{ href: '/map', label: 'Map', icon: IconMap2, section: 'watch', order: 30 }],
};
