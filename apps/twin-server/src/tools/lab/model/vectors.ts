import { createHash } from 'node:crypto';

/** A published known-answer file. Its inputs follow a pattern, so its digest is all that is kept. */
interface PublishedFile {
  sha256: string;
  entry(index: number, answer: string): string[];
  lineEnd?: string;
}

function counting(size: number, first = 0): string {
  const bytes = Buffer.from(Array.from({ length: size }, (_, index) => first + index));
  return bytes.toString('hex').toUpperCase();
}

/** `stagger` is how far apart the first bytes of key, nonce, plaintext and associated data are. */
function aead(nonceSize = 16, stagger = 0): PublishedFile['entry'] {
  return (index, answer) => [
    `Key = ${counting(16)}`,
    `Nonce = ${counting(nonceSize, stagger)}`,
    `PT = ${counting(Math.floor(index / 33), 2 * stagger)}`,
    `AD = ${counting(index % 33, 3 * stagger)}`,
    `CT = ${answer}`,
  ];
}

// From ascon/ascon-c (446347f, and v1.2.8 for v1.2) and rweather/lwc-finalists (77b23e6) on GitHub.
const PUBLISHED = new Map<string, PublishedFile>(
  Object.entries({
    'ascon-aead128': {
      sha256: 'bbbc34692fe05e5fda0a3b025585622ab3e3747495e5e3655b29aae8c2a4bd33',
      entry: aead(16, 16),
    },
    'ascon-128': {
      sha256: '6d616b2ab817f391030ab3ba15dff37fad20433f7a7ac925aadcba550b12e3b0',
      entry: aead(),
    },
    'ascon-128a': {
      sha256: 'd453a54fd663316a6223734013dcd2d732e2b1dee0c85391cf6f818000322fd9',
      entry: aead(),
    },
    'gift-cofb': {
      sha256: 'd1bd2727d0579f8bca49478eb259dcf0d2cdf5afc41f1a549a0bcc2328400917',
      entry: aead(),
      lineEnd: '\r\n',
    },
    'romulus-n': {
      sha256: '98b2ca3b1c985bfaaab1c92219f4dbf14b5e4c517f84209365ad9010b682da19',
      entry: aead(),
    },
    'tinyjambu-128': {
      sha256: '1d138e366e0896716f3570323f781d06cba63ccd5ed87ad3f04d370c8965a742',
      entry: aead(12),
    },
    'ascon-hash256': {
      sha256: 'b7d6fbc51362f0d62bc7e57b21f3e83242983434a7c92320a4956d915749df17',
      entry: (index: number, answer: string) => [`Msg = ${counting(index)}`, `MD = ${answer}`],
    },
  }),
);

/** Whether a target's answers rebuild the published file. Algorithms without one are checked on the target. */
export function matchesPublished(algorithm: string, answers: string[]): boolean {
  const file = PUBLISHED.get(algorithm);
  if (!file) return true;
  const hash = createHash('sha256');
  for (const [index, answer] of answers.entries()) {
    hash.update([`Count = ${index + 1}`, ...file.entry(index, answer), '', ''].join(file.lineEnd ?? '\n'));
  }
  return hash.digest('hex') === file.sha256;
}
