/** The start of a text, in at most `length` UTF-16 units. It never ends in half a character. */
export function cut(text: string, length: number): string {
  return text.length > length ? text.slice(0, length).replace(/\p{Cs}$/u, '') : text;
}
