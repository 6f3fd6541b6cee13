import { type IncomingMessage, request as plainRequest } from 'node:http';
import { request as tlsRequest } from 'node:https';
import { clock } from '../../base/time/clock.ts';
import type { SendResult } from './sender.ts';

const MAX_ANSWER_BYTES = 4096;
/** The refusals that mean "later" rather than "no". */
const PASSING = new Set([408, 425, 429]);

export interface Post {
  readonly url: string;
  readonly body: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** For a service that says in the body of a 429 how many seconds to wait. */
  readonly waitIn?: (answer: string) => number | undefined;
}

/** One POST of JSON. It follows no redirect. */
export function post({ url, body, headers, waitIn }: Post, signal: AbortSignal): Promise<SendResult> {
  const send = url.startsWith('https:') ? tlsRequest : plainRequest;
  const allHeaders = { 'content-type': 'application/json', 'user-agent': 'Twinseal', ...headers };
  return new Promise((resolve) => {
    const request = send(url, { method: 'POST', headers: allHeaders, agent: false, signal });
    request.on('response', async (response) => {
      const result = resultOf(response);
      const seconds = response.statusCode === 429 ? waitIn?.(await startOf(response)) : undefined;
      resolve(seconds === undefined ? result : { ...result, retryAfterMs: seconds * 1000 });
      request.destroy();
    });
    // The code alone, because the message would give the address away.
    request.on('error', (error: NodeJS.ErrnoException) =>
      resolve({ state: 'failed', outcome: `No connection: ${error.code ?? 'unknown cause'}` }),
    );
    request.end(body);
  });
}

function resultOf({ statusCode = 0, headers }: IncomingMessage): SendResult {
  const outcome = `Status ${statusCode}`;
  if (statusCode < 300) return { state: 'delivered', outcome };
  if (statusCode < 400) return { state: 'refused', outcome: `${outcome}: redirects are not followed` };
  if (statusCode < 500 && !PASSING.has(statusCode)) return { state: 'refused', outcome };
  const asked = headers['retry-after'] ?? '';
  // A date is on the receiver's clock, which its Date header gives.
  const waitMs = /^\d+$/.test(asked)
    ? Number(asked) * 1000
    : Date.parse(asked) - (Date.parse(headers.date ?? '') || clock.now());
  return { state: 'failed', outcome, retryAfterMs: waitMs > 0 ? waitMs : undefined };
}

async function startOf(response: IncomingMessage): Promise<string> {
  let text = '';
  try {
    for await (const chunk of response) {
      text += chunk;
      if (text.length >= MAX_ANSWER_BYTES) break;
    }
  } catch {
    // The status has come, and decides without the body.
  }
  return text;
}
