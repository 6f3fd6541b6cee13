import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = {
  pages: { '/account': () => import('./AccountPage.tsx') },
};
