import type { Post } from '../outbox/post.ts';
import { bodyOf, type Notice, oneLine } from './notice.ts';

const OPEN = 'Open in Twinseal';

export interface ChatSettings {
  readonly url: string;
  readonly token: string | undefined;
  readonly chatId: string | undefined;
}

function escapeForSlack(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** An incoming webhook. A header holds 150 characters and a section 3,000; plain_text is never markup. */
function slack({ url }: ChatSettings, notice: Notice): Post {
  const plain = (text: string): object => ({ type: 'plain_text', text, emoji: false });
  const title = oneLine(notice.title, 150);
  const blocks = [
    { type: 'header', text: plain(title) },
    { type: 'section', text: plain(bodyOf(notice, 3000)) },
    { type: 'section', text: { type: 'mrkdwn', text: `<${escapeForSlack(notice.link)}|${OPEN}>` } },
  ];
  return { url, body: JSON.stringify({ text: escapeForSlack(title), mrkdwn: false, blocks }) };
}

/** A workflow's webhook, which takes an Adaptive Card of up to 28 KB. Unlike a TextBlock, a TextRun is never markup. */
function teams({ url }: ChatSettings, notice: Notice): Post {
  const line = (text: string, style?: object): object => ({
    type: 'RichTextBlock',
    spacing: 'Small',
    inlines: [{ type: 'TextRun', text, ...style }],
  });
  const content = {
    type: 'AdaptiveCard',
    version: '1.2',
    body: [
      line(oneLine(notice.title, 200), { weight: 'Bolder', size: 'Medium' }),
      ...bodyOf(notice, 4000)
        .split('\n')
        .map((text) => line(text)),
    ],
    actions: [{ type: 'Action.OpenUrl', title: OPEN, url: notice.link }],
  };
  const attachments = [{ contentType: 'application/vnd.microsoft.card.adaptive', content }];
  return { url, body: JSON.stringify({ type: 'message', attachments }) };
}

/** The Bot API's sendMessage, which takes 4,096 characters, and reads no markup without a parse_mode. */
function telegram({ url, token, chatId }: ChatSettings, notice: Notice): Post {
  const title = oneLine(notice.title, 200);
  const text = [title, bodyOf(notice, 4094 - title.length - notice.link.length), notice.link].join('\n');
  return {
    url: `${url.replace(/\/$/, '')}/bot${token}/sendMessage`,
    body: JSON.stringify({ chat_id: chatId, text, link_preview_options: { is_disabled: true } }),
    waitIn: (answer) => Number(/"retry_after":\s*(\d+)/.exec(answer)?.[1]) || undefined,
  };
}

const NTFY_PRIORITIES = { critical: 5, warning: 4, none: 3 };

/** JSON goes to the server's root, and names the topic. A message holds 4,096 bytes, so 1,365 units always fit. */
function ntfy({ url, token }: ChatSettings, notice: Notice): Post {
  const message = {
    topic: new URL(url).pathname.split('/').at(-1),
    title: oneLine(notice.title, 200),
    message: bodyOf(notice, 1365),
    priority: NTFY_PRIORITIES[notice.urgency],
    click: notice.link,
  };
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  return { url: new URL('.', url).href, headers, body: JSON.stringify(message) };
}

export const CHATS = { slack, teams, telegram, ntfy };
