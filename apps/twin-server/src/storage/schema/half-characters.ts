import type { Database, Statement } from '../contract/database.ts';

/** JSON writes only a surrogate without its partner as an escape. An escaped backslash is stepped over. */
const ESCAPE = /\\\\|\\u(d[89a-f][\da-f]{2})/g;
const ID = /"(?:thingId|policyId)":("(?:[^"\\]|\\.)*")/g;
const HALF = /\p{Cs}/gu;

const JSON_COLUMNS = [
  ['records', 'value'],
  ['journal', 'body'],
] as const;
const ID_COLUMNS = [
  ['records', 'key'],
  ['trails', 'key'],
  ['history', 'thing'],
  ['history_marks', 'thing'],
] as const;

function mend(json: string): string {
  return json.replace(ESCAPE, (escaped, hex) => (hex ? `~${hex}` : escaped));
}

/** A half took three bytes like any other character. Node's own SQLite cannot be given that as text. */
function asSqliteStoredIt(id: string): Uint8Array {
  const bytesOf = (character: string): Uint8Array => {
    if (!character.match(HALF)) return Buffer.from(character);
    const unit = character.charCodeAt(0);
    return Uint8Array.of(0xe0 | (unit >> 12), 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f));
  };
  return Buffer.concat([...id].map(bytesOf));
}

/**
 * Version 1 accepted half a surrogate pair, which no database can keep apart in a key. Each becomes
 * plain text such as `~d83d`, in ids and values alike, so that the records still refer to each other.
 */
export async function spellOutHalfCharacters(database: Database): Promise<void> {
  const statements: Statement[] = [];
  const ids = new Set<string>();
  for (const [table, column] of JSON_COLUMNS) {
    const place = database.dialect === 'sqlite' ? 'rowid' : 'ctid';
    const rows = await database.query<{ place: string | number; json: string }>(
      `SELECT ${place} AS place, ${column} AS json FROM ${table} WHERE replace(${column}, ?, '') <> ${column}`,
      ['\\ud'],
    );
    for (const row of rows) {
      const sql = `UPDATE ${table} SET ${column} = ? WHERE ${place} = ?`;
      statements.push({ sql, params: [mend(row.json), row.place] });
      for (const [, id = ''] of row.json.matchAll(ID)) if (mend(id) !== id) ids.add(id);
    }
  }
  for (const id of ids) {
    const [before, after]: [string, string] = [JSON.parse(id), JSON.parse(mend(id))];
    // PostgreSQL stored one replacement character for a half, and a backup of SQLite three.
    for (const stored of [
      ...(database.dialect === 'sqlite' ? [asSqliteStoredIt(before)] : []),
      before.replace(HALF, '\ufffd\ufffd\ufffd'),
      before.replace(HALF, '\ufffd'),
    ]) {
      for (const [table, column] of ID_COLUMNS) {
        statements.push({
          sql: `UPDATE ${table} SET ${column} = replace(${column}, ?, ?) WHERE replace(${column}, ?, '') <> ${column}`,
          params: [stored, after, stored],
        });
      }
    }
  }
  if (statements.length > 0) await database.write(statements);
}
