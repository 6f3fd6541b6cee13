import { BAUD_RATE, Provisioner } from '@twinseal/server/provisioning';

const OPEN_TRIES = 6;

export function choosePort(): Promise<SerialPort> {
  return navigator.serial.requestPort().catch(() => {
    throw new Error('No port was chosen. If the board is not listed, try another cable: some only charge.');
  });
}

/** A board with built-in USB vanishes for a moment when it restarts, so this tries a few times. */
async function open(port: SerialPort): Promise<void> {
  for (let tries = 0; tries < OPEN_TRIES; tries++) {
    try {
      return await port.open({ baudRate: BAUD_RATE });
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 400));
    }
  }
  throw new Error(
    'The port cannot be opened. Close any serial monitor that uses it. On Linux, join the group dialout.',
  );
}

/** Passes on all that the board says, until `signal` aborts or the board is unplugged. */
async function listen(port: SerialPort, signal: AbortSignal, receive: (text: string) => void): Promise<void> {
  const decoder = new TextDecoder();
  // Noise from a booting board ends the stream with a framing error, and the port then offers a new one.
  while (port.readable && !signal.aborted) {
    const sink = new WritableStream<Uint8Array>({
      write: (bytes) => receive(decoder.decode(bytes, { stream: true })),
    });
    const ended = await port.readable.pipeTo(sink, { signal }).then(
      () => true,
      () => false,
    );
    if (ended) return;
  }
}

/** Opens the port for a conversation with the firmware on it. */
export async function withProvisioner<Result>(
  port: SerialPort,
  onProgress: (step: string) => void,
  talk: (provisioner: Provisioner) => Promise<Result>,
): Promise<Result> {
  await open(port);
  const writer = port.writable?.getWriter();
  const write = async (text: string): Promise<void> =>
    writer?.write(new TextEncoder().encode(text)).catch(() => {
      throw new Error('The board was unplugged. Plug it in and try again.');
    });
  const provisioner = new Provisioner(write, onProgress);
  const stop = new AbortController();
  const listening = listen(port, stop.signal, (text) => provisioner.receive(text));
  try {
    return await talk(provisioner);
  } finally {
    stop.abort();
    writer?.releaseLock();
    await listening;
    await port.close().catch(() => undefined);
  }
}
