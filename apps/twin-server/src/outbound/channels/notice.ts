import { cut } from '../../base/cut.ts';

/** A message for people, in plain text. Each kind of channel gives it its own form. */
export type Notice = {
  readonly title: string;
  readonly lines: string[];
  readonly link: string;
  readonly urgency: 'critical' | 'warning' | 'none';
  /** Who gets it by mail, besides the channel's own recipients. */
  readonly recipients: string[];
  /** A file among the blobs, which only a mail can carry. */
  readonly attachment?: { readonly name: string; readonly blob: string; readonly size: number };
};

/** At most `length` UTF-16 units, with no control character that could start a new line or a header. */
export function oneLine(text: string, length: number): string {
  return shortened(text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' '), length);
}

/** The notice's lines as one text of at most `length` UTF-16 units. */
export function bodyOf({ lines }: Notice, length: number): string {
  return shortened(lines.map((line) => oneLine(line, 500)).join('\n'), length);
}

function shortened(text: string, length: number): string {
  return text.length > length ? `${cut(text, length - 1)}…` : text;
}
