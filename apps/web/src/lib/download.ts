/** Hands the browser a file to save. */
export function saveFile(name: string, content: Blob): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** FNV-1a, since `crypto.subtle` is missing on plain HTTP. */
function checksum(text: string): string {
  const bytes = new TextEncoder().encode(text);
  const sum = bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5);
  return (sum >>> 0).toString(16).padStart(8, '0');
}

/**
 * A file name for a thing, which needs no quoting in any shell. Where it leaves something of the id out,
 * even its capitals, a checksum keeps it apart from every other thing's.
 */
export function fileNameOf(thingId: string): string {
  if (/^[a-z0-9_]{1,40}:[a-z0-9_-]{1,60}$/.test(thingId)) return thingId.replace(':', '-');
  const words = thingId.normalize().match(/[\p{L}\p{N}_]+/gu) ?? ['thing'];
  return `${[...words.join('-')].slice(0, 50).join('')}.${checksum(thingId)}`;
}

/** Saves an answer under the name that the server gave it. */
export async function saveAnswer(response: Response): Promise<void> {
  const name = /filename="([^"]+)"/.exec(response.headers.get('content-disposition') ?? '')?.[1];
  const content = await response.blob().catch(() => {
    throw new Error('The download broke off. Try again.');
  });
  saveFile(name ?? 'download', content);
}
