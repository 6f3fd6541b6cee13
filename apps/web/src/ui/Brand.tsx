import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';

export function Brand(): ReactNode {
  return (
    <Group gap={10} wrap="nowrap">
      <img src="/seal.svg" alt="" width={30} height={30} />
      <Text span fz={20} fw={620} lts="-0.03em">
        Twinseal
      </Text>
    </Group>
  );
}
