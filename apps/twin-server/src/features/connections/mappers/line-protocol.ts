import type { Json } from '../../../base/json/json.ts';
import { forEachLeaf } from '../../../base/json/pointer.ts';
import { textOf } from '../../../link/live/headers.ts';
import type { Engine } from './mapper.ts';
import { originWord, readingIn } from './readings.ts';

const headers = { 'content-type': 'text/plain; charset=utf-8' };

/** InfluxDB's line protocol: a line for each feature of a reading, at the time of measurement in ns. */
export const lineProtocol: Engine = (options) => {
  const takesText = String(options.json.numbersOnly) !== 'true';
  return {
    takesReadings: true,
    outbound(told) {
      const reading = readingIn(told);
      if (reading === undefined) return [];
      // By key, since `a/b` and `a_b` make the same one.
      const attributes = new Map<string, string>();
      forEachLeaf(told.frame.extra?.attributes ?? null, (path, value) => {
        const text = textOf(value);
        if (text && path.length > 0) attributes.set(keyOf(path), `,${keyOf(path)}=${escaped(text)}`);
      });
      const tags = `,origin=${originWord(reading.provenance)},thing=${escaped(reading.thingId)}${[...attributes.values()].join('')}`;
      const lines = Object.entries(reading.values).flatMap(([feature, properties]) => {
        const fields: string[] = [];
        forEachLeaf(properties, (path, value) => {
          const text = fieldValue(value, takesText);
          if (text !== undefined && path.length > 0) fields.push(`${keyOf(path)}=${text}`);
        });
        // A line that starts with # is a comment.
        const measurement = escaped(feature, /[, ]/g).replace(/^#/, '_');
        return fields.length > 0
          ? `${measurement}${tags} ${fields.join(',')} ${Math.round(reading.provenance.takenAt)}000000`
          : [];
      });
      return lines.length > 0 ? [{ payload: lines.join('\n'), headers, isLines: true }] : [];
    },
  };
};

/** The protocol cannot hold a line break, and its readers differ on what a backslash means. */
function escaped(text: string, special = /[,= ]/g): string {
  return text.replace(/[\\\p{Cc}]/gu, '_').replace(special, '\\$&');
}

/** InfluxDB refuses a key named `time`, and a tag that comes twice. */
function keyOf(path: readonly string[]): string {
  return escaped(path.join('_')).replace(/^(?:time|thing|origin)$/, '$&_');
}

/** Every number is a float, since a field's type is fixed by its first value. A fault has no value. */
function fieldValue(value: Json, takesText: boolean): string | undefined {
  if (typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean')
    return String(value);
  const text = takesText ? textOf(value) : undefined;
  return text === undefined ? undefined : `"${text.replace(/\p{Cc}/gu, ' ').replace(/["\\]/g, '\\$&')}"`;
}
