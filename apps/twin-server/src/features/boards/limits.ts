// The dashboard reads these too, so this file imports nothing.

export const COLUMNS = 12;
export const MAX_TILES = 40;
export const MAX_TILE_HEIGHT = 16;
export const MAX_BOARD_BYTES = 128 * 1024;

/** How many devices a tile shows. */
export const MAX_DEVICES = { tile: 500, chart: 12, control: 6, board: 2000 } as const;

export const MAX_PICTURE_BYTES = 4 * 1024 * 1024;
export const MAX_PICTURE_PIXELS = 25_000_000;

/** The board that every site has. It is made from what the site's devices report. */
export const OVERVIEW_ID = 'overview';

/** A stream sends an update at least this often, each time having checked all that it shows. */
export const CHECK_MS = 2000;
