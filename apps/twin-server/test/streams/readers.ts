import { once } from 'node:events';
import { get } from 'node:http';
import { createInterface } from 'node:readline';
import { text as readAll } from 'node:stream/consumers';
import WebSocket from 'ws';
import { parseJson, stringifyJson } from '../../src/base/json/text.ts';

/** Items in the order they came. After `end`, `next` gives undefined. */
function queue() {
  const items = [];
  let ended = false;
  let wake = () => {};
  return {
    items,
    push(item) {
      items.push(item);
      wake();
    },
    end() {
      ended = true;
      wake();
    },
    async next() {
      while (items.length === 0 && !ended) await new Promise((resolve) => (wake = resolve));
      return items.shift();
    },
  };
}

function jsonOrText(text: string) {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

/** Opens a stream of server-sent events. `next` skips heartbeats. */
export async function openEvents(url: string, headers: Record<string, string>) {
  const request = get(url, { agent: false, headers: { accept: 'text/event-stream', ...headers } });
  const [response] = await once(request, 'response');
  const refusal = response.statusCode === 200 ? undefined : jsonOrText(await readAll(response));
  const events = queue();
  let fields = {};
  createInterface({ input: response })
    .on('error', () => {})
    .on('line', (line) => {
      const [, name, value] = /^([^:]*):? ?(.*)$/s.exec(line)!;
      if (line !== '') {
        fields[name] = name in fields ? `${fields[name]}\n${value}` : value;
        return;
      }
      events.push({ ...fields, data: jsonOrText(fields.data) });
      fields = {};
    });
  response.on('close', events.end);
  const isHeartbeat = (event) => event?.data === '' && event.event === undefined;

  async function next() {
    const event = await events.next();
    return isHeartbeat(event) ? next() : event;
  }

  return {
    response,
    refusal,
    next,
    nextData: async () => (await next())?.data,
    /** The events not yet taken, up to a fresh heartbeat or the end. */
    async rest() {
      const rest = events.items.splice(0).filter((event) => !isHeartbeat(event));
      for (let event = await events.next(); event && !isHeartbeat(event); event = await events.next()) {
        rest.push(event);
      }
      return rest;
    },
    close: () => request.destroy(),
  };
}

/** Opens `/ws/2` on the server at `url`. */
export async function openSocket(url: string, headers: Record<string, string>, query = '') {
  const socket = new WebSocket(`${url.replace(/^http/, 'ws')}/ws/2${query}`, { headers });
  const frames = queue();
  socket.on('message', (data) => frames.push(jsonOrText(data.toString())));
  const closed = new Promise((resolve) => socket.on('close', resolve)).finally(frames.end);
  await once(socket, 'open');
  const send = (frame) => socket.send(typeof frame === 'string' ? frame : stringifyJson(frame));

  return {
    socket,
    /** Resolves with the close code. */
    closed,
    send,
    next: frames.next,
    ask(frame) {
      send(frame);
      return frames.next();
    },
    /** The frames that the server sent before it answered one more request. */
    async rest() {
      send('STOP-SEND-LIVE-EVENTS');
      const rest = [];
      for (
        let frame = await frames.next();
        frame && frame !== 'STOP-SEND-LIVE-EVENTS:ACK';
        frame = await frames.next()
      ) {
        rest.push(frame);
      }
      return rest;
    },
    close: () => socket.terminate(),
  };
}
