import { parseFields, selectFields } from '../../../base/json/fields.ts';
import { isObject, type Json, type JsonObject } from '../../../base/json/json.ts';
import { mergePatch } from '../../../base/json/merge.ts';
import { forEachLeaf, setAt, splitPath } from '../../../base/json/pointer.ts';
import { stringifyJson } from '../../../base/json/text.ts';
import { asTexts } from '../../../link/live/headers.ts';
import type { Frame } from '../../../link/protocol/envelope.ts';
import type { Engine } from './mapper.ts';

const headers = { 'content-type': 'application/json' };

/** Ditto's mapper that gives each twin event the shape of a thing. */
export const normalized: Engine = (options) => {
  const selector = options.text('fields');
  const fields = selector ? parseFields(selector) : undefined;
  const showsDeletions = String(options.json.includeDeletedFields) === 'true';
  return {
    outbound({ frame, thing }) {
      const { topic, path, revision, timestamp } = frame;
      if (revision === undefined || timestamp === undefined) return [];
      const isDeletion = topic.endsWith('/deleted');
      if (isDeletion && path !== '/' && !showsDeletions) return [];
      const given = frame.value as Json | undefined;
      const value = topic.endsWith('/merged') && isObject(given) ? mergePatch({}, given) : given;
      const deleted = showsDeletions ? deletedFields(frame, timestamp) : undefined;
      const document: JsonObject = {
        ...thing(),
        _modified: timestamp,
        _revision: revision,
        ...(isDeletion && path === '/' && { _deleted: timestamp }),
        ...(deleted && { _deletedFields: deleted }),
        _context: {
          topic,
          path,
          ...(value !== undefined && { value }),
          headers: asTexts(frame.headers as JsonObject) as JsonObject,
        },
      };
      return [{ payload: stringifyJson(fields ? selectFields(document, fields) : document), headers }];
    },
  };
};

/** The paths that the event removed, with its time at their ends. */
function deletedFields({ topic, path, value }: Frame, timestamp: string): Json | undefined {
  const start = splitPath(path);
  if (topic.endsWith('/deleted')) return start.length > 0 ? setAt(undefined, start, timestamp) : undefined;
  if (!topic.endsWith('/merged')) return undefined;
  let deleted: Json | undefined;
  forEachLeaf(value as Json, (below, leaf) => {
    if (leaf === null) deleted = setAt(deleted, [...start, ...below], timestamp);
  });
  return deleted;
}
