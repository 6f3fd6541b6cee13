const PIPED_EVERY_MS = 5000;

/** Runs long work with a line of progress on stderr: rewritten in place on a terminal, occasional elsewhere. */
export async function withProgress<Result>(
  work: (report: (text: string) => void) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  let shownAt = performance.now();
  const report = (text: string): void => {
    if (performance.now() - shownAt < (stderr.isTTY ? 100 : PIPED_EVERY_MS)) return;
    shownAt = performance.now();
    stderr.write(stderr.isTTY ? `\r\x1b[K${text}` : `${text}\n`);
  };
  try {
    return await work(report);
  } finally {
    if (stderr.isTTY) stderr.write('\r\x1b[K');
  }
}
