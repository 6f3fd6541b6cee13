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
import { RequestError, request } from './api.ts';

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

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noteEndedLogin }),
  mutationCache: new MutationCache({ onError: noteEndedLogin }),
  defaultOptions: {
    // A server on the LAN is in reach even when the browser believes that it is offline.
    queries: { networkMode: 'always', retry: (failures, error) => failures < 2 && isPassing(error) },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

interface GetOptions {
  /** Ask again this often, in milliseconds, while the tab is visible. */
  every?: number;
  enabled?: boolean;
  /** Show the last answer while the next address loads, so that nothing flickers. */
  keepLast?: boolean;
}

/** How to read JSON. The address is the cache key. */
export function jsonQuery<Answer>(url: string): { queryKey: string[]; queryFn: QueryFunction<Answer> } {
  return { queryKey: [url], queryFn: async ({ signal }) => (await request(url, { signal })).json() };
}

export function useGet<Answer>(url: string, options: GetOptions = {}): UseQueryResult<Answer> {
  return useQuery<Answer>({
    ...jsonQuery<Answer>(url),
    refetchInterval: (query) => (query.state.error && !isPassing(query.state.error) ? false : options.every),
    enabled: options.enabled,
    placeholderData: options.keepLast ? keepPreviousData : undefined,
  });
}

/** Reads again whatever is on screen from addresses that start with `prefix`. */
export function refresh(prefix = '/'): Promise<void> {
  return queryClient.invalidateQueries({
    predicate: ({ queryKey }) => String(queryKey[0]).startsWith(prefix),
  });
}

/** A change on the server, after which the screen is read again. */
export function useAction<Input = void, Answer = unknown>(
  act: (input: Input) => Promise<Answer>,
): UseMutationResult<Answer, Error, Input> {
  return useMutation({ mutationFn: act, onSuccess: () => void refresh() });
}

/** A `refresh` that a flood of live changes can call freely: it runs at once, then twice a second. */
export function useRefresher(prefix: string): () => void {
  return useThrottledCallback(() => void refresh(prefix), 500);
}
