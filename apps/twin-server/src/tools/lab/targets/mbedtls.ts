import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { SetupError } from '../../../base/errors.ts';
import { shippedPath } from '../../../base/paths.ts';

export const NO_SOURCE =
  'Needs the source of mbedTLS. Get it with: apt-get source mbedtls. Then name its folder with --mbedtls or MBEDTLS_SOURCE.';

const MODULES = `aes asn1parse asn1write bignum bignum_core cipher cipher_wrap constant_time ecdh ecdsa ecp
  ecp_curves gcm hmac_drbg md platform_util sha256`.split(/\s+/);

export interface MbedtlsSource {
  version: string;
  files: string[];
  flags: string[];
}

/** How to build mbedTLS for the emulated cores from its unpacked source, which Twinseal does not ship. */
export function mbedtlsIn(given: string): MbedtlsSource {
  const [folder, ours] = [resolve(given), shippedPath('lab', 'targets', 'emulated')];
  const version = ['version.h', 'build_info.h']
    .map((name) => join(folder, 'include', 'mbedtls', name))
    .filter(existsSync)
    .map((header) => /define MBEDTLS_VERSION_STRING\s+"([\d.]+)"/.exec(readFileSync(header, 'utf8'))?.[1])
    .find(Boolean);
  if (!version || !existsSync(join(folder, 'library', 'gcm.c'))) {
    throw new SetupError(
      `${folder} is not the source of mbedTLS 2 or 3, which has library/gcm.c. Get it with: apt-get source mbedtls`,
    );
  }
  return {
    version,
    files: [
      ...MODULES.map((name) => join(folder, 'library', `${name}.c`)).filter(existsSync),
      join(ours, 'heap.c'),
    ],
    flags: [
      `-I${folder}/include`,
      `-I${ours}`,
      `-I${ours}/libc`,
      '-DMBEDTLS_CONFIG_FILE="lab_mbedtls_config.h"',
    ],
  };
}
