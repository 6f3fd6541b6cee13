import type { Entries } from '../../lib/entries.ts';

export const entries: Entries = { pages: { '/claim': () => import('./ClaimPage.tsx') } };
