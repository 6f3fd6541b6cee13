import { Text } from '@mantine/core';
import type { OriginCounts } from '@twinseal/server/api/history';
import type { ReactNode } from 'react';
import { count, formatDuration } from '../../lib/format.ts';

/** Names the points of a chart that are not plain sealed measurements. */
export function Origins({ counts }: { counts: OriginCounts }): ReactNode {
  const { user, connection, legacy, unknown, estimated, uncertaintyMs } = counts;
  const notes = [
    estimated > 0 &&
      `${count(estimated, 'point')} at an estimated time, up to ${formatDuration(uncertaintyMs)} off`,
    user > 0 && `${count(user, 'point')} written by a user, and so not sealed`,
    connection > 0 && `${count(connection, 'point')} written by a connection, and so not sealed`,
    legacy > 0 && `${count(legacy, 'point')} from legacy frames`,
    unknown > 0 && `${count(unknown, 'point')} of unknown origin`,
  ].filter(Boolean);
  if (notes.length === 0) return null;
  return (
    <Text size="xs" c="dimmed" mt={4}>
      Includes {notes.join('; ')}. The CSV says which.
    </Text>
  );
}
