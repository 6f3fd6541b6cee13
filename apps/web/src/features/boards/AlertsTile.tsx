import { IconCircleCheck } from '@tabler/icons-react';
import type { BoardAlert, ShownTile } from '@twinseal/server/api/boards';
import type { ReactNode } from 'react';
import { formatElapsed } from '../../lib/format.ts';
import { Ago } from '../../ui/Ago.tsx';
import { type Look, Tag } from '../../ui/Tag.tsx';
import classes from './AlertsTile.module.css';
import { Frame, Notice } from './Frame.tsx';
import { ALARM_LOOKS, useScreen } from './screen.ts';

const ENDED: Look = { label: 'Ended', tone: 'quiet', icon: IconCircleCheck };

function Item({ alert }: { alert: BoardAlert }): ReactNode {
  const { name, ruleName, severity, message, firedAt, resolvedAt, acknowledged, note } = alert;
  const look = resolvedAt === null ? ALARM_LOOKS[severity] : ENDED;
  return (
    <li data-tone={look.tone}>
      {look.icon && <look.icon aria-hidden />}
      <div>
        <strong>
          <bdi>{ruleName}</bdi>
          {name && (
            <>
              {' '}
              · <bdi>{name}</bdi>
            </>
          )}
        </strong>
        <p>
          <b>{look.label}</b> · <Ago time={firedAt} />
          {resolvedAt !== null && `, for ${formatElapsed(Math.max(0, resolvedAt - firedAt))}`} · {message}
        </p>
        {acknowledged && (
          <p>
            Acknowledged
            {note && (
              <>
                : <q>{note}</q>
              </>
            )}
          </p>
        )}
      </div>
    </li>
  );
}

/** What fires now, and below it what has ended in the last week. */
export function AlertsTile({ tile }: { tile: ShownTile }): ReactNode {
  const { isLive } = useScreen();
  const { alerts = [] } = tile;
  const firing = alerts.filter(({ resolvedAt }) => resolvedAt === null);
  const worst = firing.some(({ severity }) => severity === 'critical') ? 'critical' : 'warning';
  const state: Look =
    firing.length > 0
      ? { ...ALARM_LOOKS[worst], label: `${firing.length}${tile.partial ? '+' : ''} firing` }
      : { label: 'None firing', tone: 'good', icon: IconCircleCheck };
  return (
    <Frame tile={tile} aside={isLive ? <Tag {...state} /> : <Tag tone="quiet" label="Not live" />}>
      {alerts.length === 0 ? (
        <Notice>
          {isLive ? 'No alert has fired in the last 7 days.' : 'There were no alerts at the last update.'}
        </Notice>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls must take the keyboard's focus
        <ul className={classes.alerts} tabIndex={0} aria-label="Alerts">
          {alerts.map((alert, index) => (
            <Item key={index} alert={alert} />
          ))}
        </ul>
      )}
    </Frame>
  );
}
