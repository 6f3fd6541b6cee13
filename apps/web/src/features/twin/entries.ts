import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = {
  deviceTabs: [{ slug: 'twin', label: 'Twin', order: 30, load: () => import('./Twin.tsx') }],
};
