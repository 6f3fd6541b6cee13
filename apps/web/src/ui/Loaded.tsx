import { Box, Center, Loader } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ErrorNote } from './Note.tsx';

export function Spinner(): ReactNode {
  return (
    <Center p="xl">
      <Loader size="sm" role="progressbar" aria-label="Loading" />
    </Center>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

/** Draws a query's data. The last answer stays on screen while the server is out of reach. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Spinner />;
  return (
    <Box p="md">
      <ErrorNote error={query.error} />
    </Box>
  );
}
