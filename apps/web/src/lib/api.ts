import { noteServerDate } from './clock.ts';
import { parseAnswer, stringifyJson } from './exact-json.ts';
import { inPlainWords } from './refusals.ts';
import type { Address, Answer, Argument, Input, Method, Route } from './routes.ts';

/** A refusal by the server, or no answer at all (`status` 0). */
export class RequestError extends Error {
  readonly status: number;
  readonly description: string | undefined;
  readonly body: unknown;

  constructor(status: number, message: string, description?: string, body?: unknown) {
    super(message);
    this.status = status;
    this.description = description;
    this.body = body;
  }
}

type Parameters = Record<string, unknown>;

/** Any route's input, once its types have been checked. */
export interface Parts {
  path?: Parameters;
  query?: Parameters;
  body?: unknown;
}

/** Escapes every part, so that a name can never change the route. Empty parameters are left out. */
export function fillRoute(route: string, { path = {}, query = {} }: Parts = {}): string {
  const url = route.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(String(path[name])));
  const given = Object.entries(query)
    .filter(([, value]) => value !== undefined && value !== '')
    .flatMap(([name, value]) => [value].flat().map((item) => [name, String(item)]));
  return given.length > 0 ? `${url}?${new URLSearchParams(given)}` : url;
}

/** The address of a route, for a link or for a `request` whose body or answer is not JSON. */
export function urlOf<M extends Method, R extends Route<M>>(
  _method: M,
  route: R,
  ...[address]: Argument<Address<M, R>>
): string {
  return fillRoute(route, address as Parts);
}

async function refusalOf(response: Response): Promise<RequestError> {
  const body = await response.json().catch(() => undefined);
  const { message, description } = inPlainWords(response.status, body);
  return new RequestError(response.status, message, description, body);
}

/** `fetch` that throws a `RequestError` for anything but success. */
export async function request(url: string, init: RequestInit = {}): Promise<Response> {
  const headers = { 'x-requested-with': 'twinseal', ...init.headers };
  const response = await fetch(url, { ...init, headers }).catch((error: unknown) => {
    if (init.signal?.aborted) throw error;
    throw new RequestError(0, 'The server cannot be reached.', 'Check that it runs, then try again.');
  });
  noteServerDate(response.headers.get('date'));
  if (!response.ok) throw await refusalOf(response);
  return response;
}

/** How long a request without an answer is taken to be the one that the user tries again. */
const RETRY_WINDOW_MS = 5 * 60_000;

/** The latest request that acts, until the server has answered it. */
let unanswered: { address: string; body: unknown; key: string; at: number } | undefined;

/** `crypto.randomUUID` is missing on plain HTTP. */
function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

/** A `request` that changes something. Tried again after its answer was lost, it still runs only once. */
export async function requestOnce(url: string, init: RequestInit): Promise<Response> {
  const [address, at] = [`${init.method} ${url}`, performance.now()];
  const last = unanswered;
  const isRetry = last?.address === address && last.body === init.body && at - last.at < RETRY_WINDOW_MS;
  const own = isRetry ? last : { address, body: init.body, key: randomKey(), at };
  unanswered = own;
  try {
    const response = await request(url, {
      ...init,
      headers: { ...init.headers, 'idempotency-key': own.key },
    });
    if (unanswered === own) unanswered = undefined;
    return response;
  } catch (error) {
    // A proxy's error page has no JSON body, and says nothing of what the server did.
    if (error instanceof RequestError && !error.body && (error.status === 0 || error.status >= 500)) {
      const advice = 'It may have been done. Try again: it is never done twice.';
      throw new RequestError(error.status, 'The server did not answer.', advice);
    }
    if (unanswered === own) unanswered = undefined;
    throw error;
  }
}

export function jsonBody(method: Method, url: string, body: unknown): RequestInit {
  if (body === undefined) return { method };
  const isMerge = method === 'PATCH' && url.startsWith('/api/2/');
  const type = isMerge ? 'application/merge-patch+json' : 'application/json';
  return { method, body: stringifyJson(body), headers: { 'content-type': type } };
}

export async function readAnswer<M extends Method, R extends Route<M>>(
  response: Response,
): Promise<Answer<M, R>> {
  return parseAnswer(await response.text()) as Answer<M, R>;
}

/** Calls a route with `{ path, query, body }`. The compiler checks all of it against the server. */
export async function send<M extends Method, R extends Route<M>>(
  method: M,
  route: R,
  ...[input]: Argument<Input<M, R>>
): Promise<Answer<M, R>> {
  const parts = (input ?? {}) as Parts;
  const url = fillRoute(route, parts);
  const ask = method === 'GET' ? request : requestOnce;
  return readAnswer<M, R>(await ask(url, jsonBody(method, url, parts.body)));
}
