import { jsonBody, requestOnce, send, urlOf } from '../../lib/api.ts';

export type Definition = Record<string, unknown>;

const ONE = '/api/2/connections/{id}';

/** With the id of a stored connection, its secrets stand in for their masks. */
export function tryConnection(body: Definition, id?: string): Promise<unknown> {
  const query = { 'dry-run': true };
  if (id === undefined) return send('POST', '/api/2/connections', { query, body });
  return send('PUT', ONE, { path: { id }, query, body });
}

/** The condition keeps it from overwriting what someone else has saved. */
export function putConnection(
  id: string,
  body: Definition,
  condition: Record<string, string>,
): Promise<unknown> {
  const url = urlOf('PUT', ONE, { path: { id } });
  const init = jsonBody('PUT', url, body);
  return requestOnce(url, { ...init, headers: { ...init.headers, ...condition } });
}

export function command(id: string, name: string): Promise<unknown> {
  const url = urlOf('POST', `${ONE}/command`, { path: { id } });
  return requestOnce(url, { method: 'POST', body: name, headers: { 'content-type': 'text/plain' } });
}
