import { Checkbox, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';

interface ChoicesProps {
  name: string;
  legend: string;
  options: string[];
  /** By option, where it is not its own label. */
  labels?: Record<string, string>;
  chosen?: string[];
}

/** Check boxes that share one field name. */
export function Choices({ name, legend, options, labels, chosen = [] }: ChoicesProps): ReactNode {
  return (
    <Group component="fieldset" gap="0.5rem 1.25rem" m={0} p={0} bd={0}>
      <Text component="legend" size="sm" fw={600} p={0} mb={6}>
        {legend}
      </Text>
      {options.map((option) => (
        <Checkbox
          key={option}
          name={name}
          value={option}
          label={labels?.[option] ?? option}
          defaultChecked={chosen.includes(option)}
        />
      ))}
    </Group>
  );
}
