import { IconListCheck } from '@tabler/icons-react';
import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = {
  pages: { '/jobs': () => import('./JobsPage.tsx'), '/jobs/:jobId': () => import('./JobPage.tsx') },
  menu: [
    { href: '/jobs', label: 'Jobs', icon: IconListCheck, section: 'manage', order: 10, role: 'operator' },
  ],
};
