import { Button, FileButton, Group, NativeSelect, Text, VisuallyHidden } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { MAX_DEVICES } from '@twinseal/server/api/board-limits';
import type { Plan } from '@twinseal/server/api/boards';
import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from 'react';
import { useGet } from '../../lib/query.ts';
import { useSites } from '../../lib/sites.ts';
import { ErrorNote } from '../../ui/Note.tsx';
import { DevicesField } from './DevicesField.tsx';
import { ARROWS, followDrag } from './drag.ts';
import classes from './Plan.module.css';
import { PlanPicture, pinAt } from './PlanTile.tsx';
import { uploadPicture } from './picture.ts';

type Pin = Plan['pins'][number];

const KEY_STEP = 0.02;

const share = (value: number): number => Math.round(Math.max(0, Math.min(1, value)) * 1000) / 1000;

function MovablePin({
  pin,
  name,
  onMove,
}: {
  pin: Pin;
  name: string;
  onMove: (pin: Pin) => void;
}): ReactNode {
  const [said, say] = useState('');
  const movedBy = (across: number, down: number): Pin => ({
    ...pin,
    x: share(pin.x + across),
    y: share(pin.y + down),
  });

  function drag(press: PointerEvent<HTMLElement>): void {
    const { offsetWidth, offsetHeight, parentElement: picture } = press.currentTarget;
    const [width, height] = [
      (picture?.offsetWidth ?? 0) - offsetWidth,
      (picture?.offsetHeight ?? 0) - offsetHeight,
    ];
    followDrag(press, (across, down) =>
      onMove(movedBy(across / Math.max(1, width), down / Math.max(1, height))),
    );
  }

  function press(event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const moved = movedBy(arrow[0] * KEY_STEP, arrow[1] * KEY_STEP);
    onMove(moved);
    say(`${Math.round(moved.x * 100)}% from the left, ${Math.round(moved.y * 100)}% from the top`);
  }

  return (
    <>
      <button
        type="button"
        className={[classes.pin, classes.movable].join(' ')}
        style={pinAt(pin)}
        aria-label={`Move ${name}`}
        onPointerDown={drag}
        onKeyDown={press}
      >
        <bdi>{name}</bdi>
      </button>
      <VisuallyHidden role="status">{said}</VisuallyHidden>
    </>
  );
}

/** New pins stand apart, so that each can be taken hold of. */
function newPin(thingId: string, index: number): Pin {
  return {
    thingId,
    x: share(0.1 + (index % 3) * 0.4),
    y: share(0.1 + ((Math.floor(index / 3) * 0.17) % 0.85)),
  };
}

function Pins({ plan, onChange }: { plan: Plan; onChange: (pins: Pin[]) => void }): ReactNode {
  const { pins, pictureId } = plan;
  const site = plan.siteId ?? undefined;
  const rows = useGet('/api/fleet/devices', { query: { site, limit: MAX_DEVICES.tile } }).data?.items;
  const pinOf = (thingId: string, index: number): Pin =>
    pins.find((pin) => pin.thingId === thingId) ?? newPin(thingId, index);
  return (
    <>
      <DevicesField
        label="Devices on the plan"
        site={site}
        value={pins.map(({ thingId }) => thingId)}
        onChange={(thingIds) => onChange(thingIds.map(pinOf))}
      />
      <div className={classes.workspace}>
        <PlanPicture id={pictureId}>
          {pins.map((pin) => (
            <MovablePin
              key={pin.thingId}
              pin={pin}
              name={rows?.find(({ thingId }) => thingId === pin.thingId)?.name || pin.thingId}
              onMove={(moved) => onChange(pins.map((each) => (each.thingId === pin.thingId ? moved : each)))}
            />
          ))}
        </PlanPicture>
      </div>
      <Text size="xs" c="dimmed">
        Drag each device to its place, or move it with the arrow keys.
      </Text>
    </>
  );
}

interface PlanFieldsProps {
  /** The site that the board shows. */
  shownSiteId: string | undefined;
  plans: Plan[];
  onChange: (change: (plans: Plan[]) => Plan[]) => void;
}

/** The picture and the pins of each site, one site at a time. */
export function PlanFields({ shownSiteId, plans, onChange }: PlanFieldsProps): ReactNode {
  const [siteId, setSiteId] = useState(shownSiteId ?? plans[0]?.siteId ?? null);
  const sites = useSites();
  const isHere = (plan: Plan): boolean => plan.siteId === siteId;
  const plan = plans.find(isHere);
  const change = (to: (plan: Plan | undefined) => Plan | undefined): void =>
    onChange((all) => all.filter((each) => !isHere(each)).concat(to(all.find(isHere)) ?? []));
  const upload = useMutation({
    mutationFn: uploadPicture,
    onSuccess: ({ id }) => change((was) => ({ siteId, pictureId: id, pins: was?.pins ?? [] })),
  });
  const options = [{ id: '', path: 'Any other site' }, ...sites].map(({ id, path }) => ({
    value: id,
    label: plans.some((each) => (each.siteId ?? '') === id) ? `${path} (has a plan)` : path,
  }));

  return (
    <>
      {sites.length > 0 && (
        <NativeSelect
          label="Plan of"
          description="Each site can have its own."
          data={options}
          value={siteId ?? ''}
          disabled={upload.isPending}
          onChange={({ target }) => setSiteId(target.value || null)}
        />
      )}
      <Group gap="xs">
        <FileButton
          accept="image/*"
          inputProps={{ 'aria-label': 'Picture' }}
          onChange={(file) => file && upload.mutate(file)}
        >
          {(opener) => (
            <Button {...opener} variant="default" loading={upload.isPending}>
              {plan ? 'Choose another picture' : 'Choose a drawing or a photo'}
            </Button>
          )}
        </FileButton>
        {plan && (
          <Button variant="default" c="var(--bad)" onClick={() => change(() => undefined)}>
            Remove this plan
          </Button>
        )}
      </Group>
      <ErrorNote error={upload.error} />
      {plan && (
        <Pins key={siteId} plan={plan} onChange={(pins) => change((was) => was && { ...was, pins })} />
      )}
    </>
  );
}
