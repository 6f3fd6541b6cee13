import type { Settings } from '../../base/settings/settings.ts';
import type { SendResult } from '../outbox/sender.ts';
import { bodyOf, type Notice, oneLine } from './notice.ts';

const TIMEOUT_MS = 9000;
export const NO_MAIL_SERVER = 'Set TWINSEAL_SMTP_URL and TWINSEAL_MAIL_FROM, and start the server again.';

export type MailSettings = Pick<Settings, 'smtpUrl' | 'mailFrom'>;

/** One plain-text mail, on a connection of its own. */
export async function sendMail(
  { smtpUrl, mailFrom }: MailSettings,
  id: string,
  recipients: readonly string[],
  notice: Notice,
  attachments: { filename: string; content: Buffer }[] = [],
): Promise<SendResult> {
  if (!smtpUrl || !mailFrom) return { state: 'failed', outcome: NO_MAIL_SERVER };
  const to = [...new Set([...recipients, ...notice.recipients])];
  if (to.length === 0) return { state: 'refused', outcome: 'It has no recipient' };
  const { createTransport } = await import('nodemailer');
  const timeouts = { connectionTimeout: TIMEOUT_MS, greetingTimeout: TIMEOUT_MS, socketTimeout: TIMEOUT_MS };
  const url = new URL(smtpUrl);
  for (const [name, ms] of Object.entries(timeouts)) url.searchParams.set(name, String(ms));
  try {
    const { rejected } = await createTransport(url.href).sendMail({
      from: mailFrom,
      to,
      messageId: `<${id}@${/@([^>\s]+)/.exec(mailFrom)?.[1]}>`,
      subject: oneLine(notice.title, 200),
      text: `${bodyOf(notice, 20_000)}\n\n${notice.link}\n`,
      attachments,
      headers: { 'Auto-Submitted': 'auto-generated' },
    });
    const others = rejected.length > 0 ? `, but not for ${rejected.join(', ')}` : '';
    return { state: 'delivered', outcome: `The mail server took it${others}` };
  } catch (error) {
    const {
      code,
      response,
      responseCode = 0,
    }: { code?: string; response?: string; responseCode?: number } = Object(error);
    if (!response) return { state: 'failed', outcome: `No connection: ${code ?? 'unknown cause'}` };
    const outcome = `The mail server said: ${oneLine(response, 200)}`;
    return { state: responseCode >= 500 ? 'refused' : 'failed', outcome };
  }
}
