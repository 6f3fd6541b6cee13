import { type ReactNode, Suspense } from 'react';
import { Link } from 'wouter';
import { Boundary } from './Boundary.tsx';
import { Spinner } from './Loaded.tsx';
import classes from './TabLinks.module.css';

export interface Tab {
  /** The last part of the address; empty for the first tab. */
  slug: string;
  label: string;
  content: ReactNode;
}

interface TabLinksProps {
  label: string;
  base: string;
  /** A query string that every tab keeps. */
  search?: string;
  current: string | undefined;
  /** False leaves a tab out, for users who may not open it. */
  tabs: (Tab | false)[];
}

/** On a phone the row scrolls sideways, and the open tab may start out of sight. */
function reveal(tab: HTMLElement | null): void {
  tab?.scrollIntoView({ block: 'nearest', inline: 'center' });
}

/** Tabs that are links, so each has an address and the back button works. */
export function TabLinks({ label, base, search, current, tabs }: TabLinksProps): ReactNode {
  const shown = tabs.filter((tab) => tab !== false);
  const open = shown.find((tab) => tab.slug === current) ?? shown[0];
  return (
    <>
      {shown.length > 1 && (
        <nav className={classes.tabs} aria-label={label}>
          {shown.map((tab) => (
            <Link
              key={tab.slug}
              href={(tab.slug ? `${base}/${tab.slug}` : base) + (search ? `?${search}` : '')}
              ref={tab === open ? reveal : undefined}
              aria-current={tab === open ? 'page' : undefined}
            >
              {tab.label}
            </Link>
          ))}
        </nav>
      )}
      <Boundary key={open?.slug}>
        <Suspense fallback={<Spinner />}>{open?.content}</Suspense>
      </Boundary>
    </>
  );
}
