import { randomBytes } from 'node:crypto';
import { asconOpen, asconSeal } from '@twinseal/envelope';
import { Ascon } from 'ascon-js';
import type { Benchmark } from './figures.ts';

interface CipherFigures {
  /** Opens of a 64-byte message with 24 bytes of associated data, per CPU-second. */
  readonly ours: number;
  /** The same with `ascon-js`, in Ascon-128a: the faster of its variants, and the nearest to the standard. */
  readonly asconJs: number;
  readonly ratio: number;
}

const ROUNDS = 5;

/** The two take turns and each keeps its best round, so that a busy machine slows both alike. */
function measureCipher(seconds: number): CipherFigures {
  const [key, nonce, data, message] = [randomBytes(16), randomBytes(16), randomBytes(24), randomBytes(64)];
  const options = { variant: 'Ascon-128a', associatedData: data } as const;
  const sealed = asconSeal(key, nonce, data, message);
  const sealedTheirWay = Ascon.encrypt(key, nonce, message, options);
  const slice = seconds / ROUNDS / 2;
  let ours = 0;
  let asconJs = 0;
  for (let round = 0; round < ROUNDS; round++) {
    ours = Math.max(
      ours,
      rate(slice, 2000, message, () => asconOpen(key, nonce, data, sealed)),
    );
    asconJs = Math.max(
      asconJs,
      rate(slice, 20, message, () => Ascon.decrypt(key, nonce, sealedTheirWay, options)),
    );
  }
  return { ours: Math.round(ours), asconJs: Math.round(asconJs), ratio: Math.round(ours / asconJs) };
}

function rate(seconds: number, batch: number, expected: Buffer, open: () => Uint8Array | undefined): number {
  const start = process.cpuUsage();
  for (let count = batch; ; count += batch) {
    let opened: Uint8Array | undefined;
    for (let i = 0; i < batch; i++) opened = open();
    if (!opened || !expected.equals(opened)) throw new Error('A cipher did not open its own message.');
    const { user, system } = process.cpuUsage(start);
    if (user + system >= seconds * 1e6) return (count * 1e6) / (user + system);
  }
}

export const cipher: Benchmark = async (scale) => {
  const { ours, asconJs, ratio } = measureCipher(2 * scale);
  return {
    ours: { name: 'Opening 64 bytes with our Ascon-AEAD128', value: ours, unit: 'a CPU-second' },
    asconJs: { name: 'The same with ascon-js (Ascon-128a)', value: asconJs, unit: 'a CPU-second' },
    ratio: { name: 'Ours to ascon-js', value: ratio, unit: '', atLeast: 50 },
  };
};
