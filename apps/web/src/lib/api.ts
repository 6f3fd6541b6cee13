import { noteServerDate } from './clock.ts';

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

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
export type Query = Record<string, string | number | boolean | undefined>;

/** A template tag that escapes what it is given, so that a name can never change the route. */
export function path(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw({ raw: parts }, ...values.map(encodeURIComponent));
}

export function withQuery(url: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${url}?${text}` : url;
}

async function refusalOf(response: Response): Promise<RequestError> {
  const body: { message?: string; description?: string } = await response.json().catch(() => ({}));
  const message = body.message ?? `The server answered with status ${response.status}.`;
  return new RequestError(response.status, message, body.description, body);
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

export function jsonBody(method: Method, body: unknown): RequestInit {
  if (body === undefined) return { method };
  return { method, body: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
}

export async function send<Answer = void>(method: Method, url: string, body?: unknown): Promise<Answer> {
  const text = await (await request(url, jsonBody(method, body))).text();
  return JSON.parse(text || 'null');
}
