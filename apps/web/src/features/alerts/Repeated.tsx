import { Button, Fieldset, Stack } from '@mantine/core';
import { type ReactNode, useState } from 'react';

const MOST = 5;

interface RepeatedProps<Item> {
  /** The form gets one field of this name for each group, which holds the prefix of the group's own fields. */
  name: string;
  legend: string;
  addLabel: string;
  items: readonly Item[] | undefined;
  children: (prefix: string, item: Item | undefined) => ReactNode;
}

/** Groups of fields that the user adds and removes. */
export function Repeated<Item>({
  name,
  legend,
  addLabel,
  items = [],
  children,
}: RepeatedProps<Item>): ReactNode {
  const [numbers, setNumbers] = useState([...items.keys()]);
  const add = (): void => setNumbers([...numbers, Math.max(items.length - 1, ...numbers) + 1]);
  return (
    <>
      {numbers.map((number) => (
        <Fieldset key={number} legend={legend} p="sm">
          <Stack gap="xs">
            <input type="hidden" name={name} value={`${name}/${number}/`} />
            {children(`${name}/${number}/`, items[number])}
            <Button
              size="xs"
              variant="default"
              ml="auto"
              onClick={() => setNumbers(numbers.filter((each) => each !== number))}
            >
              Remove
            </Button>
          </Stack>
        </Fieldset>
      ))}
      {numbers.length < MOST && (
        <Button size="xs" variant="default" mr="auto" onClick={add}>
          {addLabel}
        </Button>
      )}
    </>
  );
}
