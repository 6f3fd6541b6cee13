import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = {
  deviceTabs: [{ slug: 'commands', label: 'Commands', order: 20, load: () => import('./CommandLog.tsx') }],
};
