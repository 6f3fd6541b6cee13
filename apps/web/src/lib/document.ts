import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { RequestError, request, requestOnce } from './api.ts';

/** JSON as the server wrote it, with the tag of that revision. */
export interface Revision {
  text: string;
  etag: string;
}

export async function fetchRevision(url: string): Promise<Revision> {
  const response = await request(url);
  // A proxy that compresses turns the tag into a weak one, which If-Match never matches.
  return { text: await response.text(), etag: (response.headers.get('etag') ?? '*').replace(/^W\//, '') };
}

export function useRevision(url: string, every?: number): UseQueryResult<Revision> {
  return useQuery({ queryKey: [url, 'revision'], queryFn: () => fetchRevision(url), refetchInterval: every });
}

/** Writes only if the document is still at `etag`; otherwise the server answers 412. */
export function writeRevision(
  method: 'PUT' | 'PATCH',
  url: string,
  { text, etag }: Revision,
): Promise<Response> {
  const type = method === 'PUT' ? 'application/json' : 'application/merge-patch+json';
  return requestOnce(url, { method, body: text, headers: { 'content-type': type, 'if-match': etag } });
}

export function isOutdated(error: unknown): boolean {
  return error instanceof RequestError && error.status === 412;
}
