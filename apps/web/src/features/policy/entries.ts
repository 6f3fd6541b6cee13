import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = {
  deviceTabs: [{ slug: 'access', label: 'Access', order: 70, load: () => import('./ThingAccess.tsx') }],
};
