import { List } from '@mantine/core';
import type { ReactNode } from 'react';
import { Note } from './Note.tsx';

const MAX_NAMED = 10;

/** `listNames(['a', 'b'])` is "a and b". A long list ends in "and 5 more". */
export function listNames(names: readonly string[]): string {
  const rest = names.length > MAX_NAMED ? [`${names.length - MAX_NAMED} more`] : [];
  return new Intl.ListFormat('en-GB').format([...names.slice(0, MAX_NAMED), ...rest]);
}

/** For a dialog that takes something away: what is lost with it. False leaves an item out. */
export function AlsoGoes({ items }: { items: (string | false | undefined)[] }): ReactNode {
  const lost = items.filter((item) => typeof item === 'string');
  if (lost.length === 0) return null;
  return (
    <Note tone="warn" title="This goes too">
      <List size="sm">
        {lost.map((item) => (
          <List.Item key={item}>{item}</List.Item>
        ))}
      </List>
    </Note>
  );
}
