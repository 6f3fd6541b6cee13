import { BAUD_RATE, Provisioner, type Wifi } from '@twinseal/server/provisioning';
import { send } from '../../lib/api.ts';

async function openPort(): Promise<SerialPort> {
  const port = await navigator.serial.requestPort().catch(() => {
    throw new Error('No port was chosen. If the board is not listed, try another cable: some only charge.');
  });
  await port.open({ baudRate: BAUD_RATE }).catch(() => {
    throw new Error(
      'The port cannot be opened. Close any serial monitor that uses it. On Linux, join the group dialout.',
    );
  });
  return port;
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

/** Writes the device's bundle and the Wi-Fi settings to a board, and waits for its first reading. */
export async function provision(
  thingId: string,
  wifi: Wifi,
  onProgress: (step: string) => void,
): Promise<void> {
  const port = await openPort();
  const writer = port.writable?.getWriter();
  const provisioner = new Provisioner(async (text) =>
    writer?.write(new TextEncoder().encode(text)).catch(() => {
      throw new Error('The board was unplugged. Plug it in and try again.');
    }),
  );
  const stop = new AbortController();
  const listening = listen(port, stop.signal, (text) => provisioner.receive(text));
  try {
    const bundle = await send('POST', '/api/fleet/devices/{thingId}/bundle', { path: { thingId }, body: {} });
    if (bundle.format !== 'twinseal-bundle') throw new Error('A board cannot take a locked bundle.');
    await provisioner.provision(bundle, wifi, onProgress);
  } finally {
    stop.abort();
    writer?.releaseLock();
    await listening;
    await port.close().catch(() => undefined);
  }
}
