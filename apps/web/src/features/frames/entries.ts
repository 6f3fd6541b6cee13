import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = {
  deviceTabs: [
    {
      slug: 'broker',
      label: 'Broker view',
      order: 50,
      load: () => import('./Frames.tsx'),
      when: ({ key }) => key !== null,
    },
  ],
};
