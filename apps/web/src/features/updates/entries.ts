import { IconCloudUpload } from '@tabler/icons-react';
import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = {
  pages: {
    '/firmware': () => import('./FirmwarePage.tsx'),
    '/firmware/releases/:version/roll-out': () => import('./NewRolloutPage.tsx'),
    '/firmware/rollouts/:id': () => import('./RolloutPage.tsx'),
  },
  menu: [{ href: '/firmware', label: 'Firmware', icon: IconCloudUpload, section: 'manage', order: 30 }],
  deviceTabs: [
    {
      slug: 'firmware',
      label: 'Firmware',
      order: 45,
      load: () => import('./DeviceFirmware.tsx'),
      when: ({ key }) => key !== null,
    },
  ],
};
