const ASCII = /^\p{ASCII}*$/u;

export function isAscii(text: string): boolean {
  return ASCII.test(text);
}

/**
 * One form for the texts that differ only in case or in how their characters are composed. Lower
 * case comes first since capital ẞ stays as it is in upper case, and Turkish İ loses its dot.
 */
export function foldCase(text: string): string {
  if (isAscii(text)) return text.toUpperCase();
  return text.normalize('NFKD').toLowerCase().toUpperCase().replaceAll('I\u0307', 'I').normalize('NFC');
}
