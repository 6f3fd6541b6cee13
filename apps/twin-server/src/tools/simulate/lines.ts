/** The lines of a stream, read no faster than they are taken. One over `limit` characters comes as undefined. */
export async function* linesOf(
  chunks: AsyncIterable<string>,
  limit: number,
): AsyncGenerator<string | undefined> {
  let line: string | undefined = '';
  const extend = (piece: string): void => {
    line = line === undefined || line.length + piece.length > limit ? undefined : line + piece;
  };
  for await (const chunk of chunks) {
    const pieces = chunk.split('\n');
    const unfinished = pieces.pop() ?? '';
    for (const piece of pieces) {
      extend(piece);
      yield line;
      line = '';
    }
    extend(unfinished);
  }
  if (line !== '') yield line;
}
