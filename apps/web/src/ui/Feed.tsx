import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import classes from './Feed.module.css';
import type { Tone } from './Tag.tsx';

/** A list of things that happened. */
export function Feed({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <ul className={classes.feed} aria-label={label}>
      {children}
    </ul>
  );
}

interface FeedItemProps {
  icon: Icon;
  tone: Tone;
  title: ReactNode;
  /** Who and when, in small print. */
  meta: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

export function FeedItem({ icon: Glyph, tone, title, meta, action, children }: FeedItemProps): ReactNode {
  return (
    <li className={classes.item}>
      <span className={classes.glyph} data-tone={tone}>
        <Glyph size={17} aria-hidden />
      </span>
      <div className={classes.words}>
        <div className={classes.title}>{title}</div>
        <div className={classes.meta}>{meta}</div>
      </div>
      {action}
      {children && <div className={classes.more}>{children}</div>}
    </li>
  );
}
