import type { ReactNode } from 'react';
import classes from './Hex.module.css';

const TAG_DIGITS = 32;

/** The length of each frame type's header in bytes, by the frame's first byte. */
const HEADER_BYTES = new Map([
  ['11', 30],
  ['12', 17],
  ['13', 48],
  ['14', 44],
  ['15', 12],
  ['16', 25],
]);

/** A frame, with its header, ciphertext and tag set apart. `size` is its whole length, if `hex` is cut short. */
export function Hex({ hex, size = hex.length / 2 }: { hex: string; size?: number }): ReactNode {
  const bodyAt = 2 * (HEADER_BYTES.get(hex.slice(0, 2)) ?? 0);
  const tagAt = Math.max(bodyAt, 2 * size - TAG_DIGITS);
  return (
    <code className={classes.hex}>
      <span className={classes.header}>{hex.slice(0, bodyAt)}</span>
      <span className={classes.ciphertext}>{hex.slice(bodyAt, tagAt)}</span>
      <span className={classes.tag}>{hex.slice(tagAt)}</span>
      {2 * size > hex.length && '…'}
    </code>
  );
}

export function HexLegend(): ReactNode {
  return (
    <span className={classes.hex}>
      <span className={classes.header}>header</span> <span className={classes.ciphertext}>ciphertext</span>{' '}
      <span className={classes.tag}>tag</span>
    </span>
  );
}
