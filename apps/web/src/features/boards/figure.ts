import type { BoardValue, Combine } from '@twinseal/server/api/boards';

interface Source {
  shown: BoardValue | undefined;
  isCurrent: boolean;
}

/** One value for several devices. */
export interface Figure<Member = Source> {
  /** With the unit, range and words of the first device. */
  shown: BoardValue | undefined;
  /** The devices whose values went into it. */
  counted: Member[];
  /** The one that has the lowest or highest value, of several. */
  holder?: Member;
  isCurrent: boolean;
}

const COMBINE: Record<Combine, (values: number[]) => number> = {
  mean: (values) => COMBINE.sum(values) / values.length,
  min: (values) => Math.min(...values),
  max: (values) => Math.max(...values),
  sum: (values) => values.reduce((sum, value) => sum + value, 0),
};

/** Silent devices are left out, unless all are silent. So are those that measure in another unit. */
export function figureOf<Member extends Source>(members: Member[], combine: Combine): Figure<Member> {
  const valued = members.filter(({ shown }) => (shown?.value ?? null) !== null);
  const current = valued.filter(({ isCurrent }) => isCurrent);
  const candidates = current.length > 0 ? current : valued;
  const { shown, isCurrent = false } = candidates[0] ?? members[0] ?? {};
  const counted = candidates.filter(
    (member) => typeof member.shown?.value === typeof shown?.value && member.shown?.unit === shown?.unit,
  );
  if (!shown || counted.length < 2) return { shown, counted, isCurrent };
  const { property, label, min, max } = shown;
  const values = counted.map((member) => member.shown?.value);
  if (typeof shown.value !== 'number' || shown.words) {
    const isShared = values.every((value) => value === shown.value);
    return { shown: isShared ? shown : { property, label, value: 'Mixed' }, counted, isCurrent };
  }
  const scaled = (bound: number | undefined): number | undefined =>
    bound !== undefined && combine === 'sum' ? bound * counted.length : bound;
  const value = COMBINE[combine](values.map(Number));
  const holder = combine === 'min' || combine === 'max' ? counted[values.indexOf(value)] : undefined;
  return { shown: { ...shown, value, min: scaled(min), max: scaled(max) }, counted, holder, isCurrent };
}
