import { parseJson, stringifyJson } from '../../../base/json/text.ts';
import type { Secrets, Wrapped } from '../../../core/keys/wrapping.ts';
import type { StoredConnection } from '../record.ts';
import type { Connection } from '../schemas.ts';

export function wrapDefinition(secrets: Secrets, connection: Connection): Wrapped {
  return secrets.wrap(`connection/${connection.id}`, Buffer.from(stringifyJson(connection)));
}

/** With its secrets. */
export function definitionOf(secrets: Secrets, id: string, record: StoredConnection): Connection {
  const stored = parseJson(secrets.unwrap(`connection/${id}`, record.definition).toString()) as Connection;
  return { ...stored, connectionStatus: record.status };
}
