import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';
import classes from './Page.module.css';

interface PageProps {
  title: string;
  /** A line under the title. */
  lead?: ReactNode;
  /** A line above the title, such as the way back. */
  above?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, lead, above, actions, children }: PageProps): ReactNode {
  useDocumentTitle(`${title} · Twinseal`);
  return (
    <div className={classes.page}>
      <div className={classes.head}>
        <div className={classes.heading}>
          {above && <div className={classes.above}>{above}</div>}
          <h1>{title}</h1>
          {lead && <div className={classes.lead}>{lead}</div>}
        </div>
        {actions && <div className={classes.actions}>{actions}</div>}
      </div>
      {children}
    </div>
  );
}

interface ColumnsProps {
  children: ReactNode;
  aside: ReactNode;
  /** When stacked, the narrow column goes on top. */
  asideFirst?: boolean;
}

/** A wide column and a narrow one, stacked on small screens. */
export function Columns({ children, aside, asideFirst }: ColumnsProps): ReactNode {
  return (
    <div className={classes.columns}>
      <div>{children}</div>
      <div className={asideFirst ? classes.first : undefined}>{aside}</div>
    </div>
  );
}
