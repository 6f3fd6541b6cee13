import { ApiError } from '../../base/errors.ts';
import { type MailSettings, NO_MAIL_SERVER } from './mail.ts';
import type { ChannelChange, ChannelKind } from './schemas.ts';

export const TELEGRAM_URL = 'https://api.telegram.org';

const FIELDS = ['to', 'url', 'token', 'chatId'] as const;
type Field = (typeof FIELDS)[number];

const SETTINGS: Record<ChannelKind, Partial<Record<Field, 'required' | 'optional'>>> = {
  email: { to: 'required' },
  slack: { url: 'required' },
  teams: { url: 'required' },
  telegram: { token: 'required', chatId: 'required', url: 'optional' },
  ntfy: { url: 'required', token: 'optional' },
  webhook: { url: 'required' },
};

function invalid(kind: ChannelKind, message: string, remedy?: string): ApiError {
  return new ApiError(400, `alerts:${kind === 'webhook' ? kind : 'channel'}.invalid`, message, remedy);
}

/** Pass `mail` for a new channel, which needs every required setting. */
export function checkSettings(kind: ChannelKind, input: ChannelChange, mail?: MailSettings): void {
  for (const field of FIELDS) {
    const need = SETTINGS[kind][field];
    const isGiven = input[field] !== undefined;
    if (isGiven && !need) throw invalid(kind, `A channel of the kind ${kind} takes no "${field}".`);
    if (!isGiven && mail && need === 'required')
      throw invalid(kind, `A channel of the kind ${kind} needs "${field}".`);
  }
  if (kind === 'email' && mail && !(mail.smtpUrl && mail.mailFrom)) {
    throw invalid(kind, 'This server cannot send mail yet.', NO_MAIL_SERVER);
  }
}

export function checkUrl(kind: ChannelKind, text: string): URL {
  const url = URL.parse(text);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw invalid(kind, 'The address must start with http:// or https://.');
  }
  try {
    decodeURIComponent(`${url.username}:${url.password}`);
  } catch {
    throw invalid(kind, 'In the user name or password of an address, write % as %25.');
  }
  if (kind === 'ntfy' && !/\/[\w-]{1,64}$/.test(url.pathname)) {
    throw invalid(kind, 'The address must end in a topic, as https://ntfy.sh/my-alerts does.');
  }
  return url;
}
