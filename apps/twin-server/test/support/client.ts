import { parseJson, stringifyJson } from '../../src/base/json/text.ts';

export const ADMIN_PASSWORD = 'admin-test-password';

export function basic(name: string, password: string) {
  return `Basic ${Buffer.from(`${name}:${password}`).toString('base64')}`;
}

/** Calls the API over a real socket. A body is sent as JSON, unless it is bytes or a string with a content-type. */
export function apiClient(url: () => string, headers: Record<string, string> = {}) {
  async function call(method: string, path: string, body?: unknown, extra: Record<string, string> = {}) {
    const asIs = body instanceof Uint8Array || (typeof body === 'string' && 'content-type' in extra);
    const json = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const response = await fetch(url() + path, {
      method,
      headers: { ...(body === undefined ? {} : { 'content-type': json }), ...headers, ...extra },
      body: body === undefined || asIs ? body : stringifyJson(body),
    });
    const text = await response.text();
    const isJson = text !== '' && /json(;|$)/.test(response.headers.get('content-type') ?? '');
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson ? parseJson(text) : undefined,
    };
  }
  const withBody = (method: string) => (path: string, body?: unknown, extra?: Record<string, string>) =>
    call(method, path, body, extra);
  return {
    headers,
    call,
    get: (path: string, extra?: Record<string, string>) => call('GET', path, undefined, extra),
    delete: (path: string, extra?: Record<string, string>) => call('DELETE', path, undefined, extra),
    put: withBody('PUT'),
    post: withBody('POST'),
    patch: withBody('PATCH'),
  };
}
