import { VisuallyHidden } from '@mantine/core';
import type { CSSProperties, ReactNode } from 'react';
import { Link } from 'wouter';
import { deviceHref } from '../../lib/device.ts';
import { describe, type Member, textOf, useScreen } from './screen.ts';

interface BadgeProps {
  member: Member;
  className: string | undefined;
  style?: CSSProperties;
}

/** A device's name, value and state, for a grid or a plan to lay out. It leads to the device's page. */
export function Badge({ member, className, style }: BadgeProps): ReactNode {
  const { thingId, name, shown, isCurrent, look, alarm } = member;
  const { wall, isLive } = useScreen();
  const words = describe(member);
  const shared = {
    className,
    style,
    title: words,
    'data-tone': look.tone,
    'data-stale': !isCurrent || undefined,
    'data-alarm': (isLive && alarm) || undefined,
  };
  const content = (
    <>
      {look.icon && <look.icon aria-hidden />}
      <bdi aria-hidden>{name}</bdi>
      <strong aria-hidden>{shown ? textOf(shown) : look.label}</strong>
      <small aria-hidden>
        {isCurrent || shown?.value === undefined ? look.label : `${look.label} · last known`}
      </small>
      <VisuallyHidden>{words}</VisuallyHidden>
    </>
  );
  return wall ? (
    <div {...shared}>{content}</div>
  ) : (
    <Link href={deviceHref(thingId)} {...shared}>
      {content}
    </Link>
  );
}
