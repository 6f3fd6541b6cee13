import { stringifyJson } from '../../base/json/text.ts';
import type { BoardChart, BoardDevice, BoardUpdate, ShownBoard } from './schemas.ts';

/** What the screens of one feed have been sent, so that the next update holds only what differs. */
export class Updates {
  #board: { readonly shown: ShownBoard; readonly json: string } | undefined;
  readonly #devices = new Map<string, { readonly device: BoardDevice; readonly json: string }>();
  /** By tile id. */
  readonly #charts = new Map<string, BoardChart>();

  get board(): ShownBoard | undefined {
    return this.#board?.shown;
  }

  get thingIds(): Iterable<string> {
    return this.#devices.keys();
  }

  /** For a screen that has just come. */
  get whole(): BoardUpdate {
    const devices = [...this.#devices.values()].map(({ device }) => device);
    return { board: this.#board?.shown, devices, charts: [...this.#charts.values()] };
  }

  /** A device that is undefined is no longer shown. */
  next(board: ShownBoard, devices: [string, BoardDevice | undefined][], charts: BoardChart[]): BoardUpdate {
    const [changed, gone]: [BoardDevice[], string[]] = [[], []];
    for (const [thingId, device] of devices) {
      const json = device ? stringifyJson(device) : '';
      if (!device && this.#devices.delete(thingId)) gone.push(thingId);
      if (!device || json === this.#devices.get(thingId)?.json) continue;
      this.#devices.set(thingId, { device, json });
      changed.push(device);
    }
    const before = this.#board;
    if (board !== before?.shown) this.#board = { shown: board, json: stringifyJson(board) };
    for (const chart of charts) this.#charts.set(chart.tileId, chart);
    for (const chart of this.#charts.values()) if (!fits(board, chart)) this.#charts.delete(chart.tileId);
    const fitting = charts.filter((chart) => fits(board, chart));
    return {
      ...(this.#board?.json !== before?.json && { board }),
      ...(changed.length > 0 && { devices: changed }),
      ...(gone.length > 0 && { gone }),
      ...(fitting.length > 0 && { charts: fitting }),
    };
  }
}

/** A chart that was read for an earlier board may hold what this one hides. */
function fits({ tiles }: ShownBoard, { tileId, property, series }: BoardChart): boolean {
  const tile = tiles.find(({ id }) => id === tileId);
  return tile?.property === property && series.every(({ thingId }) => tile.thingIds.includes(thingId));
}
