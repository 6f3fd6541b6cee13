import { IconFlask2 } from '@tabler/icons-react';
import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = {
  pages: { '/lab/:tab?': () => import('./LabPage.tsx') },
  menu: [{ href: '/lab', label: 'Cipher lab', icon: IconFlask2, section: 'learn', order: 10 }],
};
