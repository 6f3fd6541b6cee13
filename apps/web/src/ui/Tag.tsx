import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import classes from './Tag.module.css';

export type Tone = 'good' | 'calm' | 'warn' | 'bad' | 'quiet';

/** How a state is shown. The icon and the word carry the meaning; the colour only repeats it. */
export interface Look {
  label: string;
  tone: Tone;
  icon?: Icon;
}

export function Tag({ label, tone, icon: Glyph }: Look): ReactNode {
  return (
    <span className={classes.tag} data-tone={tone}>
      {Glyph && <Glyph size={13} stroke={2.2} aria-hidden />}
      {label}
    </span>
  );
}
