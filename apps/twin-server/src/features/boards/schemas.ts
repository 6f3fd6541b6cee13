import { type Static, Type } from 'typebox';
import { OrNull } from '../../base/json/or-null.ts';
import { taggedUnion } from '../../base/json/tagged-union.ts';
import type { DeclaredProperty } from '../../core/devices/link-schemas.ts';
import { ThingId } from '../../core/devices/schemas.ts';
import { type DeviceStatus, selectors } from '../../core/fleet/schemas.ts';
import type { Gap, OriginMark } from '../../core/history/schemas.ts';
import { COLUMNS, MAX_DEVICES, MAX_TILE_HEIGHT, MAX_TILES } from './limits.ts';

const strict = { additionalProperties: false } as const;

const Id = Type.String({ minLength: 1, maxLength: 80 });
const Name = Type.String({ maxLength: 120, pattern: '\\S', description: 'Some text, not only spaces.' });
const Share = Type.Number({ minimum: 0, maximum: 1 });

const Property = Type.String({
  maxLength: 256,
  pattern: '^[^/\\u0000-\\u001f\\u007f-\\u009f]+(/[^/\\u0000-\\u001f\\u007f-\\u009f]+)+$',
  description: 'A feature and a property, such as climate/temperature.',
});

const Devices = Type.Object(
  {
    type: selectors.type,
    filter: selectors.filter,
    thingIds: Type.Optional(Type.Array(ThingId, { minItems: 1, maxItems: MAX_DEVICES.tile })),
  },
  { ...strict, description: 'Those at the picked site that match every part given.' },
);
export type Devices = Static<typeof Devices>;

const frame = {
  id: Type.String({
    pattern: '^[A-Za-z0-9][\\w-]{0,39}$',
    description: 'Up to 40 letters, digits, _ and -.',
  }),
  title: Type.Optional(Name),
  x: Type.Integer({ minimum: 0, maximum: COLUMNS - 1 }),
  y: Type.Integer({ minimum: 0, maximum: MAX_TILES * MAX_TILE_HEIGHT }),
  width: Type.Integer({ minimum: 1, maximum: COLUMNS }),
  height: Type.Integer({ minimum: 1, maximum: MAX_TILE_HEIGHT }),
};
const ofDevices = { ...frame, devices: Type.Optional(Devices) };

const Combine = Type.Enum(['mean', 'min', 'max', 'sum'], {
  description: 'Of several devices. Default: mean.',
});
export type Combine = Static<typeof Combine>;
const ofFigure = { ...ofDevices, property: Property, combine: Type.Optional(Combine) };

const Plan = Type.Object(
  {
    siteId: Type.Union([Id, Type.Null()], { description: 'Null for any site that has no plan of its own.' }),
    pictureId: Id,
    pins: Type.Array(Type.Object({ thingId: ThingId, x: Share, y: Share }, strict), {
      maxItems: MAX_DEVICES.tile,
    }),
  },
  strict,
);
export type Plan = Static<typeof Plan>;

const tile = <const Kind extends string, Fields extends Type.TProperties>(type: Kind, fields: Fields) =>
  Type.Object({ type: Type.Literal(type), ...fields }, strict);

const TILES = [
  tile('value', ofFigure),
  tile('gauge', { ...ofFigure, min: Type.Optional(Type.Number()), max: Type.Optional(Type.Number()) }),
  tile('chart', { ...ofDevices, property: Property, hours: Type.Integer({ minimum: 1, maximum: 366 * 24 }) }),
  tile('grid', { ...ofDevices, property: Type.Optional(Property) }),
  tile('plan', { ...frame, property: Type.Optional(Property), plans: Type.Array(Plan, { maxItems: 100 }) }),
  tile('map', ofDevices),
  tile('alerts', ofDevices),
  tile('control', { ...ofDevices, command: Type.String({ minLength: 1, maxLength: 128 }) }),
] as const;

const Tiles = Type.Array(taggedUnion(TILES), { maxItems: MAX_TILES });
export type Tile = Static<typeof Tiles>[number];

const Sharing = Type.Enum(['nobody', 'site', 'everyone']);
export type Sharing = Static<typeof Sharing>;

/** `POST /api/fleet/boards` answers 201 with the `Board`. */
export const NewBoard = Type.Object(
  {
    name: Name,
    sharing: Type.Optional(Sharing),
    siteId: Type.Optional(Type.Union([Id, Type.Null()], { description: 'With the sharing `site`.' })),
    tiles: Tiles,
  },
  strict,
);
export type NewBoard = Static<typeof NewBoard>;

/** `PUT /api/fleet/boards/{id}` */
export const BoardChange = Type.Object(
  { ...NewBoard.properties, revision: Type.Integer({ description: 'The one that was edited.' }) },
  strict,
);
export type BoardChange = Static<typeof BoardChange>;

export const BoardSummary = Type.Object({
  id: Type.String(),
  name: Type.String(),
  sharing: Sharing,
  siteId: OrNull(Type.String()),
  revision: Type.Integer(),
  savedBy: OrNull(Type.String()),
  savedAt: OrNull(Type.Number()),
  mayEdit: Type.Boolean(),
  outline: Type.Array(
    Type.Object({
      type: Type.Enum(TILES.map(({ properties }) => properties.type.const)),
      x: frame.x,
      y: frame.y,
      width: frame.width,
      height: frame.height,
    }),
  ),
});
export type BoardSummary = Static<typeof BoardSummary>;

export const BoardList = Type.Object({ items: Type.Array(BoardSummary) });

export const Board = Type.Object({
  ...BoardSummary.properties,
  tiles: Type.Optional(
    Type.Array(Type.Union([...TILES]), { description: 'For those who may edit it, and for the overview.' }),
  ),
});
export type Board = Static<typeof Board>;

export const SiteQuery = Type.Object({ site: Type.Optional(Id) });

/** `POST /api/fleet/boards/{id}/live` opens server-sent events: each `update` is a `BoardUpdate`. */
export const LiveBoardQuery = Type.Object(
  { ...SiteQuery.properties, tiles: Type.Optional({ ...Tiles, description: 'A draft, to show instead.' }) },
  strict,
);
export type LiveBoardQuery = Static<typeof LiveBoardQuery>;

export const Picture = Type.Object({ id: Type.String(), type: Type.String(), size: Type.Integer() });
export type Picture = Static<typeof Picture>;

export const NewWallLink = Type.Object(
  { label: Name, boardId: Id, siteId: Type.Optional(OrNull(Id)) },
  strict,
);
export type NewWallLink = Static<typeof NewWallLink>;

export const WallLink = Type.Object({
  id: Type.String(),
  label: Type.String(),
  boardId: Type.String(),
  siteId: OrNull(Type.String()),
  maker: Type.String(),
  createdAt: Type.Number(),
});
export type WallLink = Static<typeof WallLink>;

export const WallLinkList = Type.Object({ items: Type.Array(WallLink) });

export const IssuedWallLink = Type.Object({
  ...WallLink.properties,
  url: Type.String({ description: 'Its secret follows the #. It is not shown again.' }),
});
export type IssuedWallLink = Static<typeof IssuedWallLink>;

export type Severity = 'warning' | 'critical';

export interface BoardValue
  extends Pick<DeclaredProperty, 'label' | 'unit' | 'min' | 'max' | 'precision' | 'words'> {
  /** `feature/property` */
  property: string;
  /** Null is a sensor fault. Absent if it is declared and has not been reported. */
  value?: number | string | boolean | null;
  /** Set if it is overdue, or a later reading was refused: when it was written, if that is known. */
  stale?: { since: number | null };
  /** A user wrote it in the device's place. */
  typed?: boolean;
  /** Of the alerts on this property. */
  alarm?: Severity;
}

/** Of a device, only what some tile shows. */
export interface BoardDevice {
  thingId: string;
  name: string;
  status: DeviceStatus | 'muted';
  /** Set if its values may no longer be true: when it was last heard, if that is known. */
  stale?: { since: number | null };
  simulated?: boolean;
  alarm?: Severity;
  values: BoardValue[];
  /** The property to show where a tile names none. */
  first?: string;
  position?: { latitude: number; longitude: number };
}

export interface BoardAlert {
  name: string | null;
  ruleName: string;
  severity: Severity;
  message: string;
  firedAt: number;
  resolvedAt: number | null;
  acknowledged: boolean;
  note?: string;
}

/** A tile for one viewer and site. It names nothing that is hidden from that viewer. */
export interface ShownTile extends Pick<Tile, 'id' | 'type' | 'title' | 'x' | 'y' | 'width' | 'height'> {
  property?: string;
  combine?: Combine;
  min?: number;
  max?: number;
  hours?: number;
  command?: string;
  thingIds: string[];
  /** More devices or alerts match than it shows. */
  partial?: boolean;
  /** How many of the devices that it names are deleted or hidden. */
  missing?: number;
  /** Why it has nothing to show. */
  notice?: string;
  plan?: Pick<Plan, 'pictureId' | 'pins'> & { siteName?: string };
  alerts?: BoardAlert[];
}

export interface ShownBoard {
  name: string;
  revision: number;
  site: { id: string; name: string } | null;
  tiles: ShownTile[];
  /** For a board with a map. */
  backdrop?: { mapTileUrl?: string; mapAttribution?: string };
}

export interface BoardChart {
  tileId: string;
  property: string;
  from: number;
  to: number;
  /** The start of each step. */
  times: number[];
  series: {
    thingId: string;
    means: (number | null)[];
    /** Where its values came from, and the steps that hold one which a user wrote. */
    origins: OriginMark[];
    typedSteps: number[];
    /** The latest. */
    gaps: Gap[];
  }[];
}

/** What has changed. The first of a stream holds the board and all of its devices. */
export interface BoardUpdate {
  board?: ShownBoard;
  devices?: BoardDevice[];
  /** Devices that are no longer shown. */
  gone?: string[];
  charts?: BoardChart[];
}
