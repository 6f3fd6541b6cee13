import type { FastifyReply } from 'fastify';

export const CSV = 'text/csv; charset=utf-8';

/** A title as a file's name, with the letters and digits of any script. */
export function fileNameOf(title: string): string {
  return [...title.replace(/[^\p{L}\p{M}\p{N}_.-]+/gu, '_')].slice(0, 120).join('');
}

/** Makes the answer a download. */
export function asAttachment(reply: FastifyReply, title: string, extension: string, type: string): void {
  const plain = title.replace(/[^\w.-]+/g, '_').slice(0, 120);
  // Browsers take this one, in which names of any script stay apart.
  const wide = fileNameOf(title);
  const wideName = wide === plain ? '' : `; filename*=UTF-8''${encodeURIComponent(wide)}.${extension}`;
  reply.type(type).header('content-disposition', `attachment; filename="${plain}.${extension}"${wideName}`);
}
