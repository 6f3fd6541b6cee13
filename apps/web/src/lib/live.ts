// One stream serves the whole tab, since a browser allows six connections to a server. Components say
// what they show, and the stream is reopened for the sum of it, so that nothing else is ever sent.
import type { LiveEvents, LiveQuery } from '@twinseal/server/api/fleet';
import { createParser } from 'eventsource-parser';
import { useEffect, useEffectEvent, useSyncExternalStore } from 'react';
import { jsonBody, request, urlOf } from './api.ts';
import { parseAnswer } from './exact-json.ts';
import { noteEndedLogin, refresh, SESSION_KEY } from './query.ts';

const LIVE = urlOf('POST', '/api/fleet/live');
const SETTLE_MS = 40;
const SILENCE_LIMIT_MS = 15_000;
const MAX_RETRY_MS = 5000;
const MAX_ROWS = 500;

type Handlers = { [Name in keyof LiveEvents]?: (data: LiveEvents[Name]) => void };

interface Subscriber {
  wants: LiveQuery;
  receive: (name: string, data: unknown) => void;
}

const subscribers = new Set<Subscriber>();
const lostListeners = new Set<() => void>();
let connection: AbortController | undefined;
let timer: number | undefined;
let failures = 0;
let isPaused = false;

function wanted(): LiveQuery {
  const all = [...subscribers].map(({ wants }) => wants);
  return {
    row: all.flatMap(({ row }) => row ?? []).slice(0, MAX_ROWS),
    device: all.find(({ device }) => device)?.device,
    events: all.some(({ events }) => events),
    alerts: all.some(({ alerts }) => alerts),
  };
}

function setFailures(count: number): void {
  failures = count;
  for (const listener of lostListeners) listener();
}

function deliver(name: string, text: string): void {
  if (name === 'ready' && failures > 0) {
    setFailures(0);
    void refresh();
    // The server ends a stream when its user is changed, so the role may be another now.
    void refresh(SESSION_KEY[0]);
  }
  const data = parseAnswer(text);
  for (const subscriber of subscribers) subscriber.receive(name, data);
}

async function listen(own: AbortController): Promise<void> {
  // A pulled cable closes nothing, so silence has to count as a loss too.
  let watchdog: number | undefined;
  function heard(): void {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => own.abort(), SILENCE_LIMIT_MS);
  }
  heard();
  try {
    // Not `EventSource`, which cannot send a body or see a status.
    const response = await request(LIVE, { ...jsonBody('POST', LIVE, wanted()), signal: own.signal });
    const parser = createParser({ onEvent: ({ event = 'message', data }) => deliver(event, data) });
    function write(text: string): void {
      heard();
      parser.feed(text);
    }
    await response.body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }));
  } finally {
    clearTimeout(watchdog);
  }
}

function reconnect(): void {
  connection?.abort();
  connection = undefined;
  if (subscribers.size === 0 || isPaused || document.hidden) return;
  const own = new AbortController();
  connection = own;
  function ended(error?: unknown): void {
    if (connection !== own) return;
    noteEndedLogin(error);
    setFailures(failures + 1);
    reconnectIn(Math.min(MAX_RETRY_MS, 250 * 2 ** failures) * (0.5 + Math.random() / 2));
  }
  listen(own).then(ended, ended);
}

function reconnectIn(delay: number): void {
  clearTimeout(timer);
  timer = setTimeout(reconnect, delay);
}

document.addEventListener('visibilitychange', () => reconnectIn(SETTLE_MS));

/** Receives live changes to what `wants` names, for as long as the component is on screen. */
export function useLive(wants: LiveQuery, handlers: Handlers): void {
  const receive = useEffectEvent((name: string, data: unknown) => {
    (handlers as Record<string, ((data: unknown) => void) | undefined>)[name]?.(data);
  });
  const wantsText = JSON.stringify(wants);
  useEffect(() => {
    const subscriber: Subscriber = {
      wants: JSON.parse(wantsText),
      receive: (name, data) => receive(name, data),
    };
    subscribers.add(subscriber);
    reconnectIn(SETTLE_MS);
    return () => {
      subscribers.delete(subscriber);
      reconnectIn(SETTLE_MS);
    };
  }, [wantsText]);
}

/** For a page that has a stream of its own and tells of its loss: this one stays closed meanwhile. */
export function useOwnStream(): void {
  useEffect(() => {
    isPaused = true;
    setFailures(0);
    reconnect();
    return () => {
      isPaused = false;
      reconnectIn(SETTLE_MS);
    };
  }, []);
}

function watchLoss(listener: () => void): () => void {
  lostListeners.add(listener);
  return () => lostListeners.delete(listener);
}

/** True from a second failure in a row until the stream is back. One failure mends itself unseen. */
export function useStreamLost(): boolean {
  useLive({}, {});
  return useSyncExternalStore(watchLoss, () => failures > 1);
}
