import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import classes from './Empty.module.css';

interface EmptyProps {
  icon: Icon;
  title: string;
  /** What to do next. */
  children: ReactNode;
  actions?: ReactNode;
}

export function Empty({ icon: Glyph, title, children, actions }: EmptyProps): ReactNode {
  return (
    <div className={classes.empty}>
      <span className={classes.medal}>
        <Glyph size={22} stroke={1.7} aria-hidden />
      </span>
      <strong>{title}</strong>
      <p>{children}</p>
      {actions && <div className={classes.actions}>{actions}</div>}
    </div>
  );
}
