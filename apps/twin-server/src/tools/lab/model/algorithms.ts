import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { shippedPath } from '../../../base/paths.ts';
import type { LabAlgorithm } from './schemas.ts';

type Row = [
  id: string,
  name: string,
  kind: LabAlgorithm['kind'],
  standard: string,
  file: string,
  tuning: string,
];

const MBEDTLS = 'mbedTLS, with lookup tables; AES instructions on a computer that has them';
const CURVES = "mbedTLS's general big numbers; dedicated curve code is faster";
const WORDS = 'Portable C on 64-bit words, rounds in a loop';
const SPECK = `${WORDS}, round keys prepared; counter mode`;

// biome-ignore format: one algorithm a line
const ROWS: Row[] = [
  ['none', 'No encryption', 'baseline', '', 'none.c', 'A copy'],
  ['ascon-aead128', 'Ascon-AEAD128', 'aead', 'NIST SP 800-232', 'ascon_aead128.c', "The firmware's own: assembly on Xtensa, RISC-V and Cortex-M3 and up; elsewhere portable C"],
  ['ascon-128', 'Ascon-128 v1.2', 'aead', '', 'ascon_v12.c', WORDS],
  ['ascon-128a', 'Ascon-128a v1.2', 'aead', '', 'ascon_v12.c', WORDS],
  ['aes-128-gcm', 'AES-128-GCM', 'aead', 'NIST SP 800-38D', 'mbedtls/aes_128_gcm.c', MBEDTLS],
  ['gift-cofb', 'GIFT-COFB', 'aead', '', 'gift_cofb.c', 'Portable C, bit-sliced but not fix-sliced, round keys prepared'],
  ['romulus-n', 'Romulus-N', 'aead', '', 'romulus_n.c', 'Portable C, bit-sliced S-box but not fix-sliced, round keys prepared'],
  ['tinyjambu-128', 'TinyJAMBU-128', 'aead', '', 'tinyjambu_128.c', 'Portable C, 32 steps at a time, keyed state prepared'],
  ['aes-128-ctr', 'AES-128-CTR', 'cipher', 'NIST SP 800-38A', 'mbedtls/aes_128_ctr.c', MBEDTLS],
  ['speck-128-128', 'SPECK-128/128', 'cipher', '', 'speck.c', SPECK],
  ['speck-128-192', 'SPECK-128/192', 'cipher', '', 'speck.c', SPECK],
  ['speck-128-256', 'SPECK-128/256', 'cipher', '', 'speck.c', SPECK],
  ['ascon-hash256', 'Ascon-Hash256', 'hash', 'NIST SP 800-232', 'ascon_hash256.c', WORDS],
  ['sha-256', 'SHA-256', 'hash', 'FIPS 180-4', 'mbedtls/sha_256.c', 'mbedTLS, portable C, partly unrolled'],
  ['ecdsa-p256', 'ECDSA P-256', 'signature', 'FIPS 186-5', 'mbedtls/ecdsa_p256.c', CURVES],
  ['x25519', 'X25519', 'agreement', 'RFC 7748', 'mbedtls/x25519.c', CURVES],
];

export const ALGORITHMS: LabAlgorithm[] = ROWS.map(([id, name, kind, standard, , tuning]) => ({
  id,
  name,
  kind,
  authenticates: kind === 'aead' || kind === 'signature',
  standard: standard || undefined,
  tuning,
}));

const FILES = new Map(ROWS.map(([id, , , , file]) => [id, file]));
const FIRMWARE = ['firmware', 'lib', 'twinseal'];

export const symbolOf = ({ id }: LabAlgorithm): string => id.replaceAll('-', '_');
export const idOf = (symbol: string): string => symbol.replaceAll('_', '-');

export function needsMbedtls({ id }: LabAlgorithm): boolean {
  return FILES.get(id)?.startsWith('mbedtls/') ?? false;
}

export function sourcesOf({ id }: LabAlgorithm): string[] {
  const own = shippedPath('lab', 'algorithms', FILES.get(id) ?? '');
  if (id !== 'ascon-aead128') return [own];
  const folder = shippedPath(...FIRMWARE, 'src', 'ascon');
  const firmware = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /\.[cS]$/.test(name),
  );
  return [own, ...firmware.map((name) => join(folder, name))];
}

export const HARNESS = ['check.c', 'measure.c', 'print.c'].map((name) => shippedPath('lab', 'harness', name));
export const ENTRIES = shippedPath('lab', 'harness', 'entries.c');
export const FOOTPRINT = shippedPath('lab', 'harness', 'footprint.c');
export const C_FLAGS = ['-std=gnu99', '-O2', `-I${shippedPath(...FIRMWARE, 'include')}`];

/** The flag that tells lab/harness/entries.c which algorithms a program holds. */
export function entriesFlag(algorithms: LabAlgorithm[]): string {
  return `-DLAB_ALGORITHMS=${algorithms.map((algorithm) => `X(${symbolOf(algorithm)})`).join('')}`;
}
