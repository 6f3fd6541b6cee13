import { useThrottledCallback } from '@mantine/hooks';
import {
  keepPreviousData,
  MutationCache,
  QueryCache,
  QueryClient,
  type QueryFunction,
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
} from '@tanstack/react-query';
import { useRef } from 'react';
import { fillRoute, type Parts, RequestError, readAnswer, request } from './api.ts';
import { dropSecondClick } from './double-click.ts';
import type { Address, Answer, Argument, Route } from './routes.ts';

export const SESSION_KEY = ['session'];

/** A 401 from anywhere brings the login page back. */
export function noteEndedLogin(error: unknown): void {
  if (error instanceof RequestError && error.status === 401) {
    void queryClient.invalidateQueries({ queryKey: SESSION_KEY });
  }
}

function isPassing(error: Error): boolean {
  return error instanceof RequestError && (error.status === 0 || error.status >= 500);
}

const RECOVERY_MS = 3000;

/** What failed while the server was away is asked for until it comes. A refusal is not. */
function nextAsk(error: Error | null, every: number | undefined): number | false {
  if (!error) return every ?? false;
  return isPassing(error) && Math.min(every ?? RECOVERY_MS, RECOVERY_MS);
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noteEndedLogin }),
  mutationCache: new MutationCache({ onError: noteEndedLogin }),
  defaultOptions: {
    // A server on the LAN is in reach even when the browser believes that it is offline.
    queries: {
      networkMode: 'always',
      retry: (failures, error) => failures < 2 && isPassing(error),
      refetchInterval: ({ state }) => nextAsk(state.error, undefined),
    },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

interface GetOptions<Data> {
  /** Ask again this often, in milliseconds, while the tab is visible. */
  every?: number | ((last: Data | undefined) => number | undefined);
  enabled?: boolean;
  /** Show the last answer while the next address loads, so that nothing flickers. */
  keepLast?: boolean;
}

interface JsonQuery<Data> {
  queryKey: string[];
  queryFn: QueryFunction<Data>;
}

/** How to read a route, for `useQueries`. The address is the cache key. */
export function jsonQuery<R extends Route<'GET'>>(
  route: R,
  ...[address]: Argument<Address<'GET', R>>
): JsonQuery<Answer<'GET', R>> {
  return queryAt<R>(fillRoute(route, address as Parts));
}

function queryAt<R extends Route<'GET'>>(url: string): JsonQuery<Answer<'GET', R>> {
  return {
    queryKey: [url],
    queryFn: async ({ signal }) => readAnswer<'GET', R>(await request(url, { signal })),
  };
}

/** Reads a route with `{ path, query }`. The compiler checks both, and knows the answer. */
export function useGet<R extends Route<'GET'>>(
  route: R,
  ...[input]: Argument<Address<'GET', R> & GetOptions<Answer<'GET', R>>>
): UseQueryResult<Answer<'GET', R>> {
  const { every, enabled, keepLast, ...parts } = (input ?? {}) as Parts & GetOptions<Answer<'GET', R>>;
  return useQuery({
    ...queryAt<R>(fillRoute(route, parts)),
    refetchInterval: ({ state }) =>
      nextAsk(state.error, typeof every === 'function' ? every(state.data) : every),
    enabled,
    placeholderData: keepLast ? keepPreviousData : undefined,
  });
}

/** Reads again whatever is on screen from addresses that start with `prefix`. */
export function refresh(prefix = '/'): Promise<void> {
  return queryClient.invalidateQueries({
    predicate: ({ queryKey }) => String(queryKey[0]).startsWith(prefix),
  });
}

/** A change on the server, after which the screen is read again. It cannot be started twice at once. */
export function useAction<Input = void, Result = unknown>(
  act: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  // `isPending` comes a render too late for two clicks in a row.
  const isRunning = useRef(false);
  const mutation = useMutation({
    mutationFn: act,
    onSuccess: () => void refresh(),
    onSettled: () => {
      isRunning.current = false;
    },
  });
  const mutate: typeof mutation.mutate = (...parts) => {
    if (isRunning.current) return;
    isRunning.current = true;
    dropSecondClick();
    mutation.mutate(...parts);
  };
  return { ...mutation, mutate };
}

/** A `refresh` that a flood of live changes can call freely: it runs at once, then twice a second. */
export function useRefresher(prefix: string): () => void {
  return useThrottledCallback(() => void refresh(prefix), 500);
}
