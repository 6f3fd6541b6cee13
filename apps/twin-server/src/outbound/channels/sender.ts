import { buffer } from 'node:stream/consumers';
import type { Blobs } from '../../core/blobs/blobs.ts';
import type { Secrets } from '../../core/keys/wrapping.ts';
import type { Store } from '../../storage/contract/store.ts';
import { post } from '../outbox/post.ts';
import type { Sender } from '../outbox/sender.ts';
import { CHATS } from './chats.ts';
import { type MailSettings, sendMail } from './mail.ts';
import type { Notice } from './notice.ts';
import { channelRecords, kindOf, purposeOf, SENDER_KIND } from './record.ts';
import { signedPost } from './webhook.ts';

/** A webhook's letter holds the text of its body, and any other channel's a `Notice`. */
export function channelSender(vault: Store, secrets: Secrets, settings: MailSettings, blobs: Blobs): Sender {
  const channels = vault.all(channelRecords);
  return {
    kind: SENDER_KIND,

    async has(id) {
      // Another server may just have made it.
      if (!channels.has(id)) await vault.catchUp?.();
      return channels.has(id);
    },

    async send(id, letter, signal) {
      const channel = channels.get(id);
      if (!channel) return { state: 'refused', outcome: 'The channel was deleted' };
      const unwrap = (field: 'url' | 'secret'): Buffer =>
        channel[field] ? secrets.unwrap(purposeOf(field, id), channel[field]) : Buffer.alloc(0);
      const [kind, url, secret] = [kindOf(channel), unwrap('url').toString(), unwrap('secret')];
      if (kind === 'webhook') return post(signedPost(url, secret, letter.id, String(letter.message)), signal);
      const notice = letter.message as Notice;
      if (kind === 'email') {
        const { attachment } = notice;
        if (!attachment) return sendMail(settings, letter.id, channel.to ?? [], notice);
        if (!(await blobs.names()).includes(attachment.blob))
          return { state: 'refused', outcome: 'Its attachment is no longer kept' };
        const content = await buffer(blobs.stream(attachment.blob, attachment.size));
        return sendMail(settings, letter.id, channel.to ?? [], notice, [
          { filename: attachment.name, content },
        ]);
      }
      return post(CHATS[kind]({ url, token: secret.toString(), chatId: channel.chatId }, notice), signal);
    },
  };
}
