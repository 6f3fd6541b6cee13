import { IconKey } from '@tabler/icons-react';
import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = {
  pages: { '/keys': () => import('./KeysPage.tsx') },
  menu: [{ href: '/keys', label: 'Keys', icon: IconKey, section: 'protect', order: 20 }],
};
