import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { shippedPath } from '../../../base/paths.ts';
import { type Sizes, sizesOf } from '../emulation/emulator.ts';
import { runTool } from '../emulation/tools.ts';
import {
  C_FLAGS,
  ENTRIES,
  entriesFlag,
  FOOTPRINT,
  HARNESS,
  needsMbedtls,
  sourcesOf,
  symbolOf,
} from '../model/algorithms.ts';
import type { LabAlgorithm } from '../model/schemas.ts';
import { added, compilingOnce } from './target.ts';

const BREW = ['/opt/homebrew', '/usr/local'].map((root) => `${root}/opt/mbedtls@3`).find(existsSync);
const FLAGS = [...C_FLAGS, '-ffunction-sections', '-fdata-sections', ...(BREW ? [`-I${BREW}/include`] : [])];
const LIBRARY = [...(BREW ? [`-L${BREW}/lib`] : []), '-lmbedcrypto'];
const MAIN = ['main.c', 'round_trip.c'].map((name) => shippedPath('lab', 'targets', 'host', name));
const VERSION_PROGRAM = `#include <mbedtls/ecdh.h>
#include <mbedtls/version.h>
#include <stdio.h>
int main(void) { return fputs(MBEDTLS_VERSION_STRING, stdout) < 0; }`;

/** The firmware's assembly is for other cores. */
const cSourcesOf = (algorithm: LabAlgorithm): string[] =>
  sourcesOf(algorithm).filter((path) => path.endsWith('.c'));

/** Builds the lab's programs with this computer's `cc`. */
export class HostBuilder {
  readonly #folder: string;
  readonly #objects = compilingOnce((source) => this.#cc(['-c', source], '.o'));
  #files = 0;
  #empty: Promise<Sizes> | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Undefined if mbedTLS is not installed. */
  async mbedtlsVersion(): Promise<string | undefined> {
    const program = await this.#cc(['-xc', '-', ...LIBRARY], '', VERSION_PROGRAM).catch(() => undefined);
    return program && (await runTool(program, [])).stdout.toString();
  }

  async program(algorithms: LabAlgorithm[]): Promise<string> {
    const objects = await this.#objects([...MAIN, ...HARNESS, ...algorithms.flatMap(cSourcesOf)]);
    return this.#cc([
      entriesFlag(algorithms),
      ENTRIES,
      ...objects,
      ...(algorithms.some(needsMbedtls) ? LIBRARY : []),
    ]);
  }

  /** Undefined for a shared library, and where the linker is not GNU's. */
  async footprint(algorithm: LabAlgorithm): Promise<Sizes | undefined> {
    if (process.platform !== 'linux' || needsMbedtls(algorithm)) return undefined;
    const measure = async (args: string[]) =>
      sizesOf(await this.#cc([FOOTPRINT, '-Wl,--gc-sections', '-no-pie', ...args]));
    this.#empty ??= measure([]);
    const objects = await this.#objects(cSourcesOf(algorithm));
    const empty = await this.#empty;
    return added(await measure([`-DLAB_KEPT=lab_${symbolOf(algorithm)}`, ...objects]), empty);
  }

  async #cc(args: string[], suffix = '', input?: string): Promise<string> {
    const output = join(this.#folder, `host-${this.#files++}${suffix}`);
    await runTool('cc', [...FLAGS, ...args, '-o', output], { input });
    return output;
  }
}
