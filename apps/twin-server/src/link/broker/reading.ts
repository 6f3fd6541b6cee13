import { Socket, type SocketConstructorOpts } from 'node:net';
import { TLSSocket } from 'node:tls';

const landing = Buffer.alloc(64 * 1024);

/**
 * Reads a socket that a server has accepted, and returns the socket to use from then on. As a stream, each
 * read allocates 64 KB outside the heap, which is an eighth of the cost of a reading. `onread` spares that.
 */
export function readChunks(accepted: Socket, take: (chunk: Buffer) => void): Socket {
  if (accepted instanceof TLSSocket) return accepted.on('data', take);
  // Node takes `onread` only as a socket is made, and its servers pass none. So the handle moves to a new one.
  const handle: unknown = Reflect.get(accepted, '_handle');
  Object.assign(accepted, { _handle: null }).destroy();
  const callback = (length: number): void => {
    const chunk = Buffer.allocUnsafe(length);
    landing.copy(chunk, 0, 0, length);
    take(chunk);
  };
  return new Socket({ handle, onread: { buffer: landing, callback } } as SocketConstructorOpts);
}
