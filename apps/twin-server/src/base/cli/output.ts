import { stringifyJson } from '../json/text.ts';

/** Keeps users' text from steering the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, '\uFFFD');
}

/** Prints `result` as JSON under `--json`, and otherwise `forPeople`. */
export function print(options: { readonly json?: boolean }, result: unknown, forPeople: string): void {
  console.log(options.json ? stringifyJson(result) : forPeople);
}

export function table(headings: string[], rows: (string | number | undefined)[][]): string {
  const lines = [headings, ...rows].map((row) => row.map((cell) => printable(String(cell ?? '-'))));
  const widths = headings.map((_, column) =>
    lines.reduce((widest, line) => Math.max(widest, line[column]?.length ?? 0), 0),
  );
  const padded = lines.map((line) => line.map((cell, column) => cell.padEnd(widths[column] ?? 0)));
  return padded.map((line) => line.join('  ').trimEnd()).join('\n');
}

export function timeOf(unixMs: number | undefined): string | undefined {
  return unixMs === undefined ? undefined : `${new Date(unixMs).toISOString().slice(0, 19)}Z`;
}
