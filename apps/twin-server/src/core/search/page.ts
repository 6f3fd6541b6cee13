import type { JsonObject } from '../../base/json/json.ts';
import { type Cursor, decodeCursor, encodeCursor } from './cursor.ts';
import type { Criteria } from './matcher.ts';
import { BY_THING_ID, DEFAULT_PAGE_SIZE, formatSort, invalidOption, type SearchOptions } from './options.ts';
import type { Query, Search } from './search.ts';

export interface Page {
  readonly items: JsonObject[];
  readonly cursor: string | undefined;
  /** -1 on the last page. */
  readonly nextPageOffset: number | undefined;
}

/** Ditto pages by cursor or by offset, and offers both to a caller who has chosen neither. */
export async function findPage(search: Search, asked: Query, options: SearchOptions): Promise<Page> {
  const resumed = options.cursor === undefined ? undefined : resume(options.cursor, asked, options);
  const { filter, namespaces } = resumed ?? asked;
  const sort = resumed?.sort ?? options.sort ?? [BY_THING_ID];
  const offset = options.limit?.offset ?? 0;
  const end = offset + (options.size ?? options.limit?.count ?? DEFAULT_PAGE_SIZE);

  const query = { ...asked, filter, namespaces, sort };
  const hits = await search.first(query, end + 1, resumed?.after);
  const after = hits.length > end ? hits[end - 1]?.position : undefined;
  const byOffset = options.limit !== undefined || (resumed === undefined && options.size === undefined);
  return {
    items: (await search.show(query, hits.slice(offset, end))).map(({ thing }) => thing),
    cursor: after && !options.limit ? encodeCursor({ filter, namespaces, sort, after }) : undefined,
    nextPageOffset: byOffset ? (after ? end : -1) : undefined,
  };
}

function resume(text: string, { filter }: Criteria, { sort }: SearchOptions): Cursor {
  const cursor = decodeCursor(text);
  if (filter !== undefined && filter !== cursor.filter) {
    throw invalidOption('The filter must be the one that the cursor was made for.');
  }
  if (sort !== undefined && formatSort(sort) !== formatSort(cursor.sort)) {
    throw invalidOption('The sort must be the one that the cursor was made for.');
  }
  return cursor;
}
