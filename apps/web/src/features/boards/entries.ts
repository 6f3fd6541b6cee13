import { IconLayoutBoard } from '@tabler/icons-react';
import type { Entries, Load } from '../../lib/entries.ts';

/** All from one script, or what they share would go into the script that every page loads. */
function page(name: 'BoardsPage' | 'BoardPage' | 'WallPage'): Load {
  return async () => ({ default: (await import('./pages.ts'))[name] });
}

export const entries: Entries = {
  pages: { '/boards': page('BoardsPage'), '/boards/:id': page('BoardPage') },
  publicPages: { '/wall': page('WallPage') },
  menu: [{ href: '/boards', label: 'Boards', icon: IconLayoutBoard, section: 'watch', order: 15 }],
};
