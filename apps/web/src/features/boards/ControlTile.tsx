import type { ShownTile } from '@twinseal/server/api/boards';
import type { CommandLog } from '@twinseal/server/api/commands';
import type { ReactNode } from 'react';
import { COMMANDS } from '../../lib/commands.ts';
import { MINUTE, SECOND } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { Control } from '../../ui/Control.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import classes from './ControlTile.module.css';
import { Frame } from './Frame.tsx';
import { type Member, membersOf, textOf, useScreen } from './screen.ts';

function askAgainIn(log: CommandLog | undefined): number {
  const states = log?.items.map(({ state }) => state) ?? [];
  return states.includes('sent') || states.includes('queued') ? SECOND / 2 : MINUTE / 4;
}

function DeviceControl({ member, command }: { member: Member; command: string | undefined }): ReactNode {
  const path = { thingId: member.thingId };
  const detail = useGet('/api/fleet/devices/{thingId}', { path, every: MINUTE });
  const log = useGet(COMMANDS, { path, every: askAgainIn }).data?.items;
  const isCurrent =
    member.isCurrent && !member.values.some(({ stale, value }) => stale && typeof value === 'boolean');
  const label = isCurrent ? member.name : `${member.name} (not live)`;
  return (
    <Loaded query={detail}>
      {(device) => {
        const declared = device.link.commands.find((each) => each.command === command);
        const effect = member.values.find(({ property }) => property === declared?.shows);
        if (!declared || !device.may.command) {
          return (
            <p>
              <strong>{label}</strong> {effect && `${textOf(effect)}. `}You may not control it.
            </p>
          );
        }
        const latest = log?.find(({ subject }) => subject === command);
        return <Control {...{ device, declared, label, latest }} reported={effect?.value} />;
      }}
    </Loaded>
  );
}

export function ControlTile({ tile }: { tile: ShownTile }): ReactNode {
  return (
    <Frame tile={tile}>
      <div className={classes.controls}>
        {membersOf(useScreen(), tile).map((member) => (
          <DeviceControl key={member.thingId} member={member} command={tile.command} />
        ))}
      </div>
    </Frame>
  );
}
