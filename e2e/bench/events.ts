import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import type { ServerProcess } from '../support/server.ts';

/** One SSE reader of every twin event. `onLines` gets whole lines. Returns the way to stop. */
export async function readEvents(
  server: ServerProcess,
  onLines: (lines: string) => void,
): Promise<() => void> {
  const request = get(`${server.url}/api/2/things`, {
    headers: { ...server.admin.headers, accept: 'text/event-stream' },
  });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  let rest = '';
  response.on('error', () => undefined);
  response.setEncoding('latin1').on('data', (chunk: string) => {
    const text = rest + chunk;
    const end = text.lastIndexOf('\n') + 1;
    rest = text.slice(end);
    onLines(text.slice(0, end));
  });
  return () => request.destroy();
}

/** An SSE reader that only counts. */
export async function countEvents(server: ServerProcess): Promise<{ count: number; stop(): void }> {
  const events = {
    count: 0,
    stop: await readEvents(server, (lines) => {
      for (let at = lines.indexOf('data:{'); at >= 0; at = lines.indexOf('data:{', at + 1)) events.count++;
    }),
  };
  return events;
}
