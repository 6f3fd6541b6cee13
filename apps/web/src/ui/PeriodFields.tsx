import { SimpleGrid, TextInput } from '@mantine/core';
import { DateTime } from 'luxon';
import type { ReactNode } from 'react';
import { serverNow } from '../lib/clock.ts';
import { FieldError, type Fields } from '../lib/form.ts';
import { useUrlState } from '../lib/url-state.ts';

/** The fields `first` and `last`: whole days of a time zone. They start from the address, or as the last 30 days. */
export function PeriodFields({ timeZone }: { timeZone: string }): ReactNode {
  const today = DateTime.fromMillis(serverNow(), { zone: timeZone });
  const [first] = useUrlState('first', today.minus({ days: 29 }).toISODate() ?? '');
  const [last] = useUrlState('last', today.toISODate() ?? '');
  const day = { type: 'date', required: true, min: '1970-01-02' };
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }}>
      <TextInput
        name="first"
        label="First day"
        defaultValue={first}
        max={today.toISODate() ?? undefined}
        {...day}
      />
      <TextInput name="last" label="Last day" defaultValue={last} max="9998-12-31" {...day} />
    </SimpleGrid>
  );
}

/** From the start of the first day to the start of the day after the last. */
export function periodOf(fields: Fields, timeZone: string): { from: number; to: number } {
  const day = (name: string): DateTime => DateTime.fromISO(fields.text(name), { zone: timeZone });
  const [from, to] = [day('first').toMillis(), day('last').endOf('day').toMillis() + 1];
  if (from >= to) throw new FieldError('last', 'This is before the first day.');
  return { from, to };
}
