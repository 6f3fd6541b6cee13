/** Reads server-sent events until the stream ends. `EventSource` cannot send a body or see a status. */
export async function readEvents(
  response: Response,
  onEvent: (name: string, data: string) => void,
  onBytes: () => void,
): Promise<void> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let pending = '';
  while (reader) {
    const { done, value } = await reader.read();
    if (done) return;
    onBytes();
    const blocks = (pending + value).split('\n\n');
    pending = blocks.pop() ?? '';
    for (const block of blocks) {
      const lines = block.split('\n');
      const field = (name: string): string | undefined =>
        lines
          .find((line) => line.startsWith(`${name}:`))
          ?.slice(name.length + 1)
          .trim();
      const [name, data] = [field('event'), field('data')];
      if (name && data) onEvent(name, data);
    }
  }
}
