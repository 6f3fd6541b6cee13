import { CHECK_MS } from '@twinseal/server/api/board-limits';
import type { BoardChart, BoardDevice, BoardUpdate, ShownBoard } from '@twinseal/server/api/boards';
import { createParser } from 'eventsource-parser';
import { useEffect, useState } from 'react';
import { RequestError, request } from '../../lib/api.ts';
import { serverNow } from '../../lib/clock.ts';
import { SECOND } from '../../lib/format.ts';

/** Only updates count as signs of life: a heartbeat shows that a socket is open, and no more. */
const LIVE_FOR_MS = 3 * CHECK_MS;
const GIVE_UP_AFTER_MS = 20 * SECOND;
const MAX_RETRY_MS = 5 * SECOND;
/** A refusal may end, as when its viewer is given access again. */
const REFUSED_RETRY_MS = 30 * SECOND;

export interface BoardState {
  board?: ShownBoard;
  devices: ReadonlyMap<string, BoardDevice>;
  /** By tile id. */
  charts: ReadonlyMap<string, BoardChart>;
  /** The server has just vouched for all of it. */
  isLive: boolean;
  /** When it last did, by its clock. */
  checkedAt?: number;
  /** Why the last try failed, until one succeeds. */
  failure?: Error;
  /** The server has said that the viewer may not see the board. Nothing of it is kept. */
  isRefused?: boolean;
}

const EMPTY: BoardState = { devices: new Map(), charts: new Map(), isLive: false };

function updated(state: BoardState, update: BoardUpdate, isFirst: boolean): BoardState {
  const devices = new Map(isFirst ? [] : state.devices);
  for (const device of update.devices ?? []) devices.set(device.thingId, device);
  for (const thingId of update.gone ?? []) devices.delete(thingId);
  const charts = new Map(state.charts);
  for (const chart of update.charts ?? []) charts.set(chart.tileId, chart);
  return { board: update.board ?? state.board, devices, charts, isLive: true, checkedAt: serverNow() };
}

/** Only the server's own word counts. A proxy may answer 404 while the server is being upgraded. */
function isRefusal(error: Error): boolean {
  return (
    error instanceof RequestError && [400, 401, 403, 404].includes(error.status) && !!Object(error.body).error
  );
}

/** Ends only by throwing. */
async function read(url: string, init: RequestInit, onUpdate: (update: BoardUpdate) => void): Promise<never> {
  const parser = createParser({
    onEvent({ event, data }) {
      const body = JSON.parse(data);
      if (event === 'error') throw new RequestError(body.status, body.message, body.description, body);
      onUpdate(body);
    },
  });
  const response = await request(url, init);
  await response.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: parser.feed }));
  throw new Error('The server closed the stream.');
}

/** Keeps a stream open while the tab is visible. Returns the way to stop. */
function keepOpen(
  url: string,
  init: RequestInit,
  change: (to: (state: BoardState) => BoardState) => void,
): () => void {
  let connection: AbortController | undefined;
  let retry: number | undefined;
  let failures = 0;
  // By the wall clock, which goes on while a laptop sleeps.
  let heardAt = Date.now();

  function close(): void {
    clearTimeout(retry);
    connection?.abort();
    connection = undefined;
  }

  function fail(failure: Error): void {
    close();
    const isRefused = isRefusal(failure);
    change((state) =>
      isRefused
        ? { ...EMPTY, failure, isRefused }
        : { ...state, isLive: false, failure: state.isRefused ? state.failure : failure },
    );
    const wait = isRefused ? REFUSED_RETRY_MS : Math.min(MAX_RETRY_MS, 250 * 2 ** failures++);
    retry = setTimeout(open, wait * (0.5 + Math.random() / 2));
  }

  function open(): void {
    close();
    if (document.hidden) {
      change((state) => ({ ...state, isLive: false }));
      return;
    }
    const own = new AbortController();
    let updates = 0;
    connection = own;
    heardAt = Date.now();
    read(url, { ...init, signal: own.signal }, (update) => {
      if (connection !== own) return;
      const isFirst = updates++ === 0;
      heardAt = Date.now();
      if (!isFirst) failures = 0;
      change((state) => updated(state, update, isFirst));
    }).catch((error) => connection === own && fail(error));
  }

  const watchdog = setInterval(() => {
    const silence = Math.abs(Date.now() - heardAt);
    if (!connection || silence < LIVE_FOR_MS) return;
    const failure = new Error('The server has gone silent.');
    if (silence >= GIVE_UP_AFTER_MS) fail(failure);
    else change((state) => (state.isLive ? { ...state, isLive: false, failure } : state));
  }, SECOND / 2);
  document.addEventListener('visibilitychange', open);
  open();
  return () => {
    close();
    clearInterval(watchdog);
    document.removeEventListener('visibilitychange', open);
  };
}

/** All that a board shows, from one stream. What it showed stays while that is opened anew for the same site. */
export function useBoardStream(url: string, init: RequestInit, site?: string): BoardState {
  const [state, setState] = useState(EMPTY);
  const [shownSite, setShownSite] = useState(site);
  if (site !== shownSite) {
    setShownSite(site);
    setState(EMPTY);
  }
  const initText = JSON.stringify(init);
  useEffect(() => keepOpen(url, JSON.parse(initText), setState), [url, initText]);
  return state;
}
