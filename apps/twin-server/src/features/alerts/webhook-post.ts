import { createHmac } from 'node:crypto';
import { request as plainRequest } from 'node:http';
import { request as tlsRequest } from 'node:https';
import type { WebhookAttempt } from './schemas.ts';

const TIMEOUT_MS = 10_000;

export interface WebhookMessage {
  /** The same on every attempt, so that a receiver can drop copies. */
  readonly id: string;
  readonly body: string;
}

/** One signed POST. It follows no redirect, reads no answer beyond the status, and never rejects. */
export function postSigned(
  url: string,
  secret: Uint8Array,
  { id, body }: WebhookMessage,
  stopping: AbortSignal,
): Promise<WebhookAttempt> {
  const at = Date.now();
  const timestamp = String(Math.floor(at / 1000));
  const signature = createHmac('sha256', secret).update(`${id}.${timestamp}.${body}`).digest('base64');
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'Twinseal',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  };
  const send = url.startsWith('https:') ? tlsRequest : plainRequest;
  return new Promise((resolve) => {
    const request = send(url, { method: 'POST', headers, agent: false, signal: stopping });
    const timer = setTimeout(() => end(false, `No answer within ${TIMEOUT_MS / 1000} s`), TIMEOUT_MS);
    function end(delivered: boolean, outcome: string): void {
      clearTimeout(timer);
      resolve({ at, delivered, outcome });
      request.destroy();
    }
    request.on('response', ({ statusCode = 0 }) => {
      const redirected = statusCode >= 300 && statusCode < 400;
      end(
        statusCode >= 200 && statusCode < 300,
        `Status ${statusCode}${redirected ? ': redirects are not followed' : ''}`,
      );
    });
    // The code alone, because the message would give the address away.
    request.on('error', (error: NodeJS.ErrnoException) =>
      end(false, `No connection: ${error.code ?? 'unknown cause'}`),
    );
    request.end(body);
  });
}
