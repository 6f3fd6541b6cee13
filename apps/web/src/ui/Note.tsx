import { IconAlertTriangle, IconCircleCheck, IconInfoCircle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { RequestError } from '../lib/api.ts';
import classes from './Note.module.css';
import type { Tone } from './Tag.tsx';

const ICONS = {
  good: IconCircleCheck,
  calm: IconInfoCircle,
  quiet: IconInfoCircle,
  warn: IconAlertTriangle,
  bad: IconAlertTriangle,
};

interface NoteProps {
  tone: Tone;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Note({ tone, title, action, children }: NoteProps): ReactNode {
  const Glyph = ICONS[tone];
  return (
    <div className={classes.note} data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      <Glyph size={18} aria-hidden />
      <div className={classes.words}>
        <strong>{title}</strong>
        {children && <div>{children}</div>}
      </div>
      {action}
    </div>
  );
}

/** Says what went wrong, next to where it did. Draws nothing without an error. */
export function ErrorNote({ error }: { error: Error | null }): ReactNode {
  if (!error) return null;
  return (
    <Note tone="bad" title={error.message}>
      {error instanceof RequestError && error.description}
    </Note>
  );
}
