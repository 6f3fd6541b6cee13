import type { ReactNode } from 'react';
import { count } from '../lib/format.ts';
import type { SavedBundles } from '../lib/jobs.ts';
import { Note } from './Note.tsx';

export function BundlesNote({ saved, leftOut }: SavedBundles): ReactNode {
  return (
    <Note tone={leftOut > 0 ? 'warn' : 'good'} title={`Saved an archive of ${count(saved, 'key bundle')}.`}>
      Keep it as you would their passwords.
      {leftOut > 0 && ` It lacks ${count(leftOut, 'device')}; its file LEFT-OUT.txt says why.`}
    </Note>
  );
}
