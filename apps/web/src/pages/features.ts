import type { Entries } from '../lib/entries.ts';

/** What every folder under features/ adds to the dashboard. */
export const FEATURES = Object.values(
  import.meta.glob<Entries>('../features/*/entries.ts', { eager: true, import: 'entries' }),
);
