import { Button } from '@mantine/core';
import { useInterval } from '@mantine/hooks';
import { Component, type ReactNode } from 'react';
import { MINUTE, SECOND } from '../lib/format.ts';
import { Note } from './Note.tsx';

const RELOADED_AT = 'reloaded-at';

/** The errors of scripts and style sheets that could not be fetched. */
const loadFailures = new WeakSet<Error>();
addEventListener('vite:preloadError', ({ payload }) => loadFailures.add(payload));

/** A browser never asks again for a script that failed, so only a reload helps. At most one a minute. */
async function reloadIfServerIsUp(): Promise<void> {
  if (Math.abs(Date.now() - Number(sessionStorage.getItem(RELOADED_AT))) < MINUTE) return;
  const health = await fetch('/health').catch(() => undefined);
  if (!health?.ok) return;
  sessionStorage.setItem(RELOADED_AT, String(Date.now()));
  location.reload();
}

function NotLoaded({ action }: { action: ReactNode }): ReactNode {
  useInterval(reloadIfServerIsUp, SECOND, { autoInvoke: true });
  return (
    <Note tone="warn" title="This part could not be fetched." action={action}>
      The server is restarting or has been upgraded. The page reloads by itself when it is back.
    </Note>
  );
}

/** Keeps the navigation working when a page or a tab fails. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    const reload = <Button onClick={() => location.reload()}>Reload</Button>;
    if (loadFailures.has(error)) return <NotLoaded action={reload} />;
    return (
      <Note tone="bad" title="This page could not be shown." action={reload}>
        {error.message}
      </Note>
    );
  }
}
