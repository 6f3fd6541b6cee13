import type { ShownTile } from '@twinseal/server/api/boards';
import type { CSSProperties, ReactNode } from 'react';
import { RequestError } from '../../lib/api.ts';
import { Spinner } from '../../ui/Loaded.tsx';
import { Badge } from './Badge.tsx';
import { Frame, Notice } from './Frame.tsx';
import classes from './Plan.module.css';
import { usePicture } from './picture.ts';
import { membersOf, type Screen, useScreen } from './screen.ts';

export const pinAt = ({ x, y }: { x: number; y: number }): CSSProperties =>
  ({ '--x': x, '--y': y }) as CSSProperties;

interface PlanPictureProps {
  id: string;
  wall?: Screen['wall'];
  /** The pins. */
  children: ReactNode;
}

/** As large as fits the nearest size container. */
export function PlanPicture({ id, wall, children }: PlanPictureProps): ReactNode {
  const { data, error } = usePicture(id, wall);
  if (!data && !error) return <Spinner />;
  if (!data)
    return <Notice>{error instanceof RequestError ? error.message : 'Its picture is damaged.'}</Notice>;
  return (
    <div className={classes.plan} style={{ '--shape': data.shape } as CSSProperties}>
      <img
        src={data.source}
        alt="The floor plan"
        draggable={false}
        data-drawing={data.isDrawing || undefined}
      />
      {children}
    </div>
  );
}

export function PlanTile({ tile }: { tile: ShownTile }): ReactNode {
  const screen = useScreen();
  const { pictureId = '', pins = [], siteName } = tile.plan ?? {};
  const members = new Map(membersOf(screen, tile).map((member) => [member.thingId, member]));
  return (
    <Frame tile={tile} aside={siteName}>
      <PlanPicture id={pictureId} wall={screen.wall}>
        {pins.map((pin) => {
          const member = members.get(pin.thingId);
          return (
            member && <Badge key={pin.thingId} member={member} className={classes.pin} style={pinAt(pin)} />
          );
        })}
      </PlanPicture>
    </Frame>
  );
}
