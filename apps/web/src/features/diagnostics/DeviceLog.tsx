import { Button, Text } from '@mantine/core';
import type { LogView } from '@twinseal/server/api/diagnostics';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { count, formatTime } from '../../lib/format.ts';
import { useAction, useGet } from '../../lib/query.ts';
import { Loaded } from '../../ui/Loaded.tsx';
import { ErrorNote } from '../../ui/Note.tsx';
import { Panel } from '../../ui/Panel.tsx';
import classes from './Diagnostics.module.css';

const LOG = '/api/fleet/devices/{thingId}/log';
const DURATIONS = { '15 minutes': 15, '24 hours': 24 * 60 };

function describe({ state, until = 0 }: LogView): string {
  if (state === 'off') return 'Off. While it is on, the device sends its log lines here, sealed.';
  if (state === 'waiting') return 'Waiting for the device to hear that its log is on.';
  return `On until ${formatTime(until)}. The last 500 lines are shown, and none is stored.`;
}

export function DeviceLog({ thingId, maySwitch }: { thingId: string; maySwitch: boolean }): ReactNode {
  const path = { thingId };
  const log = useGet(LOG, { path, every: 1000 });
  const change = useAction((minutes: number) => send('PUT', LOG, { path, body: { minutes } }));
  const choices =
    log.data?.state === 'off'
      ? Object.entries(DURATIONS).map(([words, minutes]) => ({ label: `On for ${words}`, minutes }))
      : [{ label: 'Switch off', minutes: 0 }];
  const actions = choices.map(({ label, minutes }) => (
    <Button key={label} size="xs" variant="default" onClick={() => change.mutate(minutes)}>
      {label}
    </Button>
  ));
  return (
    <Panel title="Log" hint={log.data && describe(log.data)} actions={maySwitch && log.data && actions}>
      <ErrorNote error={change.error} />
      <Loaded query={log}>
        {({ lines }) =>
          lines.length === 0 ? (
            <Text c="dimmed" size="sm">
              No lines have arrived.
            </Text>
          ) : (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
            <div className={classes.scroller} role="log" aria-label="Lines" tabIndex={0}>
              <ol className={classes.lines}>
                {lines.map(({ id, at, text, dropped }) => (
                  <li key={id}>
                    <time>{new Date(at).toLocaleTimeString()}</time>
                    {dropped > 0 ? (
                      <em>{count(dropped, 'line')} left out, to spare the link</em>
                    ) : (
                      <bdi>{text}</bdi>
                    )}
                  </li>
                ))}
              </ol>
            </div>
          )
        }
      </Loaded>
    </Panel>
  );
}
