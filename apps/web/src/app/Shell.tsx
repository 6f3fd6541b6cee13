import { Burger, useComputedColorScheme, useMantineColorScheme, VisuallyHidden } from '@mantine/core';
import { IconLogout, IconMoon, IconSun, IconUserCircle } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, Suspense, useRef, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { MENU_SECTIONS, type MenuItem } from '../lib/entries.ts';
import { useStreamLost } from '../lib/live.ts';
import { hasRole, logOut, useMe } from '../lib/session.ts';
import { Boundary } from '../ui/Boundary.tsx';
import { Brand } from '../ui/Brand.tsx';
import { Spinner } from '../ui/Loaded.tsx';
import { ErrorNote, Note } from '../ui/Note.tsx';
import { MENU } from './entries.ts';
import classes from './Shell.module.css';

function Count({ useCount }: Required<Pick<MenuItem, 'useCount'>>): ReactNode {
  const total = useCount();
  if (!total) return null;
  return (
    <b className={classes.count}>
      {total > 99 ? '99+' : total}
      <VisuallyHidden> open</VisuallyHidden>
    </b>
  );
}

function Item({
  href,
  label,
  icon: Glyph,
  covers = [],
  useCount,
  onGo,
}: Omit<MenuItem, 'section' | 'order'> & { onGo: () => void }): ReactNode {
  const [location] = useLocation();
  const current = [href, ...covers].includes(`/${location.split('/')[1]}`);
  return (
    <Link href={href} className={classes.item} aria-current={current ? 'page' : undefined} onClick={onGo}>
      <Glyph size={18} stroke={1.8} aria-hidden />
      <span>{label}</span>
      {useCount && <Count useCount={useCount} />}
    </Link>
  );
}

function SchemeButton(): ReactNode {
  const { setColorScheme } = useMantineColorScheme();
  const dark = useComputedColorScheme() === 'dark';
  const Glyph = dark ? IconSun : IconMoon;
  return (
    <button type="button" className={classes.item} onClick={() => setColorScheme(dark ? 'light' : 'dark')}>
      <Glyph size={18} stroke={1.8} aria-hidden />
      <span>{dark ? 'Light theme' : 'Dark theme'}</span>
    </button>
  );
}

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const me = useMe();
  const [location] = useLocation();
  const [menuOpen, setMenuOpen] = useState(false);
  const main = useRef<HTMLElement>(null);
  const lost = useStreamLost();
  const leave = useMutation({ mutationFn: logOut });
  const items = MENU.filter(({ role = 'viewer' }) => hasRole(me, role));
  const sections = MENU_SECTIONS.filter((name) => items.some(({ section }) => section === name));

  function arrive(): void {
    setMenuOpen(false);
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  return (
    <div className={classes.shell}>
      <header className={classes.rail}>
        <a className={classes.skip} href="#main">
          Skip to the page
        </a>
        <div className={classes.top}>
          <Brand />
          <Burger
            opened={menuOpen}
            onClick={() => setMenuOpen(!menuOpen)}
            color="var(--on-ink)"
            size="sm"
            aria-label="Menu"
            aria-expanded={menuOpen}
          />
        </div>
        <nav className={classes.menu} data-open={menuOpen || undefined} aria-label="Main">
          <div>
            {sections.map((name) => (
              <div key={name} className={classes.section}>
                {items
                  .filter(({ section }) => section === name)
                  .map((item) => (
                    <Item key={item.href} {...item} onGo={arrive} />
                  ))}
              </div>
            ))}
          </div>
          <div>
            <Item href="/account" label={me.name} icon={IconUserCircle} onGo={arrive} />
            <SchemeButton />
            <button type="button" className={classes.item} onClick={() => leave.mutate()}>
              <IconLogout size={18} stroke={1.8} aria-hidden />
              <span>Log out</span>
            </button>
          </div>
        </nav>
      </header>
      <main id="main" ref={main} tabIndex={-1} className={classes.main}>
        <Boundary key={location.split('/', 3).join('/')}>
          <Suspense fallback={<Spinner />}>{children}</Suspense>
        </Boundary>
        <div className={classes.banner}>
          <ErrorNote error={leave.error} />
          {lost && (
            <Note tone="warn" title="Live updates are paused.">
              The server is out of reach. This page catches up by itself when it is back.
            </Note>
          )}
        </div>
      </main>
    </div>
  );
}
