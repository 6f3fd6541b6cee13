import { ActionIcon, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { useDocumentTitle, useFullscreenDocument, useHash } from '@mantine/hooks';
import {
  IconCircleFilled,
  IconLinkOff,
  IconMaximize,
  IconMoon,
  IconPlugConnectedX,
  IconSun,
} from '@tabler/icons-react';
import { type ReactNode, useEffect } from 'react';
import { urlOf } from '../../lib/api.ts';
import { useClock } from '../../lib/clock.ts';
import { Empty } from '../../ui/Empty.tsx';
import { Spinner } from '../../ui/Loaded.tsx';
import { Tag } from '../../ui/Tag.tsx';
import { rowsOf, settle } from './layout.ts';
import { ScreenContext } from './screen.ts';
import { useBoardStream } from './stream.ts';
import { NotLiveNote, SimulatedTag, Tiles } from './Tiles.tsx';
import { useAwakeScreen, useCurrentBuild } from './unattended.ts';
import classes from './WallPage.module.css';

const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });

function Tools(): ReactNode {
  const { setColorScheme } = useMantineColorScheme();
  const dark = useComputedColorScheme() === 'dark';
  const { toggle } = useFullscreenDocument();
  return (
    <ActionIcon.Group className={classes.tools}>
      <ActionIcon
        variant="default"
        aria-label={dark ? 'Light theme' : 'Dark theme'}
        onClick={() => setColorScheme(dark ? 'light' : 'dark')}
      >
        {dark ? <IconSun size="1rem" /> : <IconMoon size="1rem" />}
      </ActionIcon>
      <ActionIcon variant="default" aria-label="Full screen" onClick={toggle}>
        <IconMaximize size="1rem" />
      </ActionIcon>
    </ActionIcon.Group>
  );
}

/** Its seconds also show a passer-by that the screen has not frozen. */
function Clock(): ReactNode {
  return <time>{useClock((now) => timeOfDay.format(now))}</time>;
}

function Wall({ secret }: { secret: string }): ReactNode {
  const wall = { headers: { authorization: `Bearer ${encodeURIComponent(secret)}` } };
  const state = useBoardStream(urlOf('GET', '/api/fleet/wall/live'), wall);
  const { board, failure, isLive, isRefused } = state;
  const rows = rowsOf(settle(board?.tiles ?? []));
  useDocumentTitle(`${board?.name ?? 'Wall'} · Twinseal`);
  useCurrentBuild(isLive);
  useAwakeScreen();
  useEffect(() => document.documentElement.style.setProperty('--wall-rows', String(rows)), [rows]);

  return (
    <ScreenContext value={{ ...state, wall }}>
      <main className={classes.wall}>
        <header>
          <img src="/seal.svg" alt="" />
          <h1>
            <bdi>{board?.name ?? 'Twinseal'}</bdi> {board?.site && <bdi>{board.site.name}</bdi>}
          </h1>
          <Tools />
          <SimulatedTag />
          {board &&
            (isLive ? (
              <Tag tone="good" label="Live" icon={IconCircleFilled} />
            ) : (
              <Tag tone="bad" label="Not live" icon={IconPlugConnectedX} />
            ))}
          <Clock />
        </header>
        <NotLiveNote />
        {board && <Tiles />}
        {!board && !failure && <Spinner />}
        {isRefused && (
          <div className={classes.ended}>
            <Empty icon={IconLinkOff} title="This link shows nothing any more">
              {failure?.message} An operator can make a new one on the board's page.
            </Empty>
          </div>
        )}
      </main>
    </ScreenContext>
  );
}

/** A board with no login. Its secret is the address's fragment, which a browser sends to nobody. */
export function WallPage(): ReactNode {
  const secret = useHash({ getInitialValueInEffect: false })[0].slice(1);
  return <Wall key={secret} secret={secret} />;
}
