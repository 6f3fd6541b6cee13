import { createHmac } from 'node:crypto';
import { clock } from '../../base/time/clock.ts';
import type { Post } from '../outbox/post.ts';

/** Signed as Standard Webhooks describes. */
export function signedPost(url: string, secret: Uint8Array, id: string, body: string): Post {
  const timestamp = String(Math.floor(clock.now() / 1000));
  const signature = createHmac('sha256', secret).update(`${id}.${timestamp}.${body}`).digest('base64');
  const headers = {
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  };
  return { url, body, headers };
}
