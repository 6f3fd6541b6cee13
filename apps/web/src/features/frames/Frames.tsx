import { Button } from '@mantine/core';
import { IconArrowDown, IconArrowUp, IconEye } from '@tabler/icons-react';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { TappedFrame } from '@twinseal/server/api/frames';
import { type ReactNode, useState } from 'react';
import { stringifyJson } from '../../lib/exact-json.ts';
import { count, humanize } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { Empty } from '../../ui/Empty.tsx';
import { Hex, HexLegend } from '../../ui/Hex.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';
import classes from './Frames.module.css';

function Frame({ frame }: { frame: TappedFrame }): ReactNode {
  const Arrow = frame.direction === 'up' ? IconArrowUp : IconArrowDown;
  return (
    <li className={classes.pair}>
      <div>
        <small>
          <Arrow size={13} aria-hidden /> {new Date(frame.at).toLocaleTimeString()} ·{' '}
          {count(frame.size, 'byte')} · {frame.topic}
        </small>
        <Hex hex={frame.hex} size={frame.size} />
      </div>
      <div>
        <small>
          <b>{humanize(frame.message ?? frame.type)}</b> {frame.direction === 'up' ? 'from' : 'to'} the device
          {frame.refused && <Tag tone="bad" label={`Refused: ${frame.refused}`} />}
        </small>
        <code className={classes.plain}>{stringifyJson(frame.plaintext)}</code>
      </div>
    </li>
  );
}

export default function Frames({ device: { thingId } }: { device: DeviceDetail }): ReactNode {
  const [held, setHeld] = useState<TappedFrame[]>();
  const frames = useGet('/api/fleet/devices/{thingId}/frames', { path: { thingId }, every: 1000 });
  const pause = (
    <Button size="xs" variant="default" onClick={() => setHeld(held ? undefined : frames.data?.items)}>
      {held ? 'Resume' : 'Pause'}
    </Button>
  );
  return (
    <Panel
      title="What the broker sees"
      hint="It learns a handle, a size and a time. Frames are kept only while this page is open."
      actions={pause}
      flush
    >
      <Loaded query={frames}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={IconEye} title="Listening for the next frame">
              Each frame to or from this device appears here, sealed beside opened. Send a command to see one
              now.
            </Empty>
          ) : (
            <>
              <div className={`${classes.pair} ${classes.heads}`}>
                <div>
                  <b>On the broker</b> <HexLegend />
                </div>
                <b>Opened with the key</b>
              </div>
              <ol className={classes.frames} aria-label="Frames">
                {(held ?? items).map((frame) => (
                  <Frame key={frame.id} frame={frame} />
                ))}
              </ol>
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}
