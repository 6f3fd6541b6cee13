import { accessSync, constants } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { SerialPort } from 'serialport';
import { messageOf, SetupError } from '../../base/errors.ts';
import { BAUD_RATE } from './provisioning.ts';

/** USB vendors of the serial chips on ESP32 boards: Espressif, Silicon Labs, WCH and FTDI. */
const BOARD_VENDORS = new Set(['303a', '10c4', '1a86', '0403']);
const OPEN_TRIES = 10;

export interface OpenPort {
  write(text: string): Promise<void>;
  close(): Promise<void>;
}

export function chooseBoard(ports: readonly { path: string; vendorId?: string | undefined }[]): string {
  const paths = ports
    .filter(({ vendorId }) => BOARD_VENDORS.has(vendorId?.toLowerCase() ?? ''))
    .map(({ path }) => path);
  const [only, ...others] = paths;
  if (only === undefined) {
    throw new SetupError(
      'No board was found on USB. Plug one in with a cable that carries data, or name its port with --port.',
    );
  }
  if (others.length > 0)
    throw new SetupError(`Several boards are plugged in. Choose one with --port: ${paths.join(', ')}`);
  return only;
}

export async function findPort(): Promise<string> {
  // Listing fails where there is no udev, as in a container.
  return chooseBoard(await SerialPort.list().catch(() => []));
}

export function checkAccess(path: string): void {
  if (process.platform === 'win32') return; // COM ports are not files
  try {
    accessSync(path, constants.R_OK | constants.W_OK);
  } catch (error) {
    throw new SetupError(
      messageOf(error).startsWith('EACCES')
        ? `You may not use ${path}. Join the group that owns it (sudo usermod -aG dialout $USER), then log in again.`
        : `There is no serial port ${path}. Is the board plugged in?`,
    );
  }
}

/** A board with built-in USB vanishes for a moment after an upload, so this tries for a few seconds. */
async function open(port: SerialPort): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return await promisify(port.open).call(port);
    } catch (error) {
      if (tries === OPEN_TRIES) {
        throw new SetupError(
          `Cannot open ${port.path}. Close any serial monitor that has it. (${messageOf(error)})`,
        );
      }
      await sleep(300);
    }
  }
}

export async function openPort(path: string, onText: (text: string) => void): Promise<OpenPort> {
  const port = new SerialPort({ path, baudRate: BAUD_RATE, autoOpen: false, hupcl: false });
  await open(port);
  // A failure closes the port, and the next write reports it.
  port.on('error', () => undefined);
  port.on('data', (bytes: Buffer) => onText(bytes.toString('latin1')));
  return {
    async write(text) {
      if (!port.isOpen || port.destroyed)
        throw new SetupError(`${path} has closed. Was the board unplugged?`);
      port.write(text);
    },
    close: () => new Promise((resolve) => port.close(() => resolve())),
  };
}
