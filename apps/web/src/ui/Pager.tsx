import { Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatNumber } from '../lib/format.ts';

interface PagerProps {
  offset: number;
  size: number;
  total: number;
  onChange: (offset: number) => void;
}

export function Pager({ offset, size, total, onChange }: PagerProps): ReactNode {
  if (offset === 0 && total <= size) return null;
  return (
    <Group p="sm" gap="xs" justify="flex-end" style={{ borderTop: '1px solid var(--line)' }}>
      <Text size="sm" c="dimmed">
        {formatNumber(Math.min(total, offset + 1))} to {formatNumber(Math.min(total, offset + size))} of{' '}
        {formatNumber(total)}
      </Text>
      <Button size="xs" variant="default" disabled={offset === 0} onClick={() => onChange(offset - size)}>
        Previous
      </Button>
      <Button
        size="xs"
        variant="default"
        disabled={offset + size >= total}
        onClick={() => onChange(offset + size)}
      >
        Next
      </Button>
    </Group>
  );
}
