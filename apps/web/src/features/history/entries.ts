import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = {
  deviceTabs: [{ slug: 'history', label: 'History', order: 10, load: () => import('./History.tsx') }],
};
