import { type Static, Type } from 'typebox';

const repeatable = (description: string) =>
  Type.Optional(Type.Union([Type.String(), Type.Array(Type.String())], { description }));

export const CountQuery = Type.Object({
  filter: repeatable('RQL, such as `and(eq(attributes/room,"lab"),exists(features/climate))`.'),
  namespaces: repeatable('Separated by commas.'),
});

export const SearchQuery = Type.Object({
  ...CountQuery.properties,
  option: repeatable('Such as `sort(-attributes/floor,+thingId),size(50),cursor(…)`.'),
  fields: repeatable('A field selector, such as `thingId,attributes/room`.'),
});

export const SearchResult = Type.Object({
  items: Type.Array(Type.Record(Type.String(), Type.Unknown())),
  cursor: Type.Optional(Type.String({ description: 'Present while there are more matches.' })),
  nextPageOffset: Type.Optional(Type.Integer({ description: 'For `limit(…)`; -1 on the last page.' })),
});
export type SearchResult = Static<typeof SearchResult>;
