import { expect, onTestFinished } from 'vitest';
import type { BoardChart, BoardDevice, ShownBoard } from '../../src/features/boards/schemas.ts';

/** Follows a board's stream as a page does, until the test ends. */
export async function openScreen(url: string, init: RequestInit) {
  const closing = new AbortController();
  onTestFinished(() => closing.abort());
  const response = await fetch(url, { ...init, signal: closing.signal });
  const screen = {
    status: response.status,
    board: undefined as ShownBoard | undefined,
    devices: new Map<string, BoardDevice>(),
    charts: new Map<string, BoardChart>(),
    /** All that the server has sent. */
    text: '',
    updates: 0,
    error: undefined as { status: number; error: string } | undefined,
    tile: (id: string) => screen.board?.tiles.find((tile) => tile.id === id),
    value: (thingId: string) => screen.devices.get(thingId)?.values[0]?.value,
    ended: Promise.resolve(),
  };
  if (!response.ok) return Object.assign(screen, { error: await response.json() });

  function take(frame: string) {
    const [, data, event] = /^data:(.*)\nevent:(\w+)$/.exec(frame) ?? [];
    if (event === 'error') screen.error = JSON.parse(data!);
    if (event !== 'update') return;
    const { board = screen.board, devices = [], gone = [], charts = [] } = JSON.parse(data!);
    screen.board = board;
    screen.updates++;
    for (const device of devices) screen.devices.set(device.thingId, device);
    for (const thingId of gone) screen.devices.delete(thingId);
    for (const chart of charts) screen.charts.set(chart.tileId, chart);
  }
  let rest = '';
  screen.ended = (async () => {
    for await (const text of response.body!.pipeThrough(new TextDecoderStream())) {
      screen.text += text;
      const frames = (rest + text).split('\n\n');
      rest = frames.pop()!;
      frames.forEach(take);
    }
  })().catch(() => undefined);
  await expect.poll(() => screen.board ?? screen.error).toBeDefined();
  return screen;
}

export function wallHeaders(link: { url: string }) {
  return { authorization: `Bearer ${new URL(link.url).hash.slice(1)}` };
}

export function openWall(origin: string, link: { url: string }) {
  return openScreen(`${origin}/api/fleet/wall/live`, { headers: wallHeaders(link) });
}

/** Stacks tiles, each on a row of its own and named after its key. */
export function stacked(tiles: Record<string, object>) {
  return Object.entries(tiles).map(([id, tile], y) => ({ id, x: 0, y, width: 6, height: 1, ...tile }));
}
