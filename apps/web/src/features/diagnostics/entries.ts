import { IconBug } from '@tabler/icons-react';
import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = {
  pages: { '/crashes': () => import('./CrashesPage.tsx') },
  menu: [{ href: '/crashes', label: 'Crashes', icon: IconBug, section: 'manage', order: 60 }],
  deviceTabs: [
    {
      slug: 'diagnostics',
      label: 'Diagnostics',
      order: 45,
      load: () => import('./Diagnostics.tsx'),
      when: ({ key }) => key !== null,
    },
  ],
};
