import { basename, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { shippedPath } from '../../../base/paths.ts';
import { type Core, compilerOf } from './cores.ts';
import { runTool, versionOf } from './tools.ts';

export interface Sizes {
  /** Code, constants and the initial values of variables. */
  flash: number;
  staticRam: number;
}

const stub = (name = ''): string => shippedPath('lab', 'emulation', name);

/** Reads a program's sizes with binutils' `size`. */
export async function sizesOf(program: string, binutils = ''): Promise<Sizes> {
  const { stdout } = await runTool(`${binutils}size`, [program]);
  const row = stdout.toString().split('\n')[1] ?? '';
  const [text = 0, data = 0, bss = 0] = row.trim().split(/\s+/, 3).map(Number);
  return { flash: text + data, staticRam: data + bss };
}

/** Builds programs against lab/emulation/emulator.h for one core, in `folder`, and runs them. */
export class Emulator {
  readonly core: Core;
  readonly #folder: string;
  #files = 0;
  #runtime: Promise<string[]> | undefined;
  #counter: Promise<string> | undefined;

  constructor(core: Core, folder: string) {
    this.core = core;
    this.#folder = folder;
  }

  /** Compiles a `.c` or `.S` file, at -O2 unless `flags` say otherwise, and gives the object's path. */
  async compile(source: string, flags: string[] = []): Promise<string> {
    const object = this.#newFile(`${basename(source)}.o`);
    const libc = this.core.start ? ['-ffreestanding', '-fbuiltin', '-isystem', stub('libc')] : [];
    const all = [...this.core.flags, ...libc, '-O2', `-I${stub()}`, ...flags, source];
    if (this.core.compiler === 'clang') await compileWithLlvm(all, source.endsWith('.S'), object);
    else
      await runTool(compilerOf(this.core), [
        ...all,
        '-ffunction-sections',
        '-fdata-sections',
        '-c',
        '-o',
        object,
      ]);
    return object;
  }

  /** Links objects with the start stub, dropping whatever is unused, and gives the program's path. */
  async link(objects: string[]): Promise<string> {
    this.#runtime ??= this.#compileRuntime();
    const { binutils, compiler, flags, start } = this.core;
    const program = this.#newFile('program.elf');
    const files = [...(await this.#runtime), ...objects, '-o', program];
    const script = ['-T', stub('qemu.ld')];
    if (compiler === 'clang')
      await runTool(`${binutils}ld`, ['--no-relax', '-znoexecstack', '--gc-sections', ...script, ...files]);
    else {
      const bare = start ? ['-nostdlib', ...script, '-lgcc'] : [];
      await runTool(`${binutils}gcc`, [...flags, '-Wl,--gc-sections', ...files, ...bare]);
    }
    return program;
  }

  async build(sources: string[], flags: string[] = []): Promise<string> {
    return this.link(await Promise.all(sources.map((source) => this.compile(source, flags))));
  }

  /** Gives what the program wrote. Under QEMU, rejects unless `main` returns 0. */
  async run(program: string, input?: Uint8Array): Promise<Buffer> {
    const [emulator, ...args] = this.core.emulator;
    if (emulator === 'simavr') return uartText((await runTool(emulator, [...args, program])).stderr);
    this.#counter ??= this.#compileCounter();
    return (await runTool(emulator, [...args, '-plugin', await this.#counter, program], { input })).stdout;
  }

  sizes(program: string): Promise<Sizes> {
    return sizesOf(program, this.core.binutils);
  }

  #newFile(name: string): string {
    return join(this.#folder, `${this.core.name}-${this.#files++}-${name}`);
  }

  #compileRuntime(): Promise<string[]> {
    const sources = this.core.start ? [this.core.start, 'qemu.c', 'libc/string.c'] : ['simavr.c'];
    if (this.core.start === 'start-xtensa.S') sources.push('libc/xtensa_arithmetic.c');
    // Or the compiler would turn memcpy's loop into a call to memcpy.
    return Promise.all(sources.map((source) => this.compile(stub(source), ['-fno-builtin'])));
  }

  async #compileCounter(): Promise<string> {
    const major = Number(/version (\d+)/.exec(await versionOf(this.core.emulator[0]))?.[1]);
    const plugin = this.#newFile('counter.so');
    const version = `-DPLUGIN_VERSION=${major >= 9 ? 2 : 1}`;
    await runTool('cc', ['-O2', '-shared', '-fPIC', version, stub('counter.c'), '-o', plugin]);
    return plugin;
  }
}

/** clang refuses -mcpu=esp32 and llc's own objects misalign literals, so each step runs by itself. */
async function compileWithLlvm(args: string[], isAssembly: boolean, object: string): Promise<void> {
  const front = await runTool('clang-22', [
    ...args,
    ...(isAssembly ? ['-E', '-P'] : ['-emit-llvm', '-c']),
    '-o-',
  ]);
  const back = isAssembly
    ? front
    : await runTool('llc-22', ['-mcpu=esp32', '-mattr=-mul32high', '-function-sections', '-data-sections'], {
        input: front.stdout,
      });
  await runTool('llvm-mc-22', ['-triple=xtensa', '-mcpu=esp32', '-filetype=obj', '-o', object], {
    input: back.stdout,
  });
}

/** simavr prints each UART line in colour, with a full stop in place of its line feed. */
function uartText(printed: Buffer): Buffer {
  return Buffer.from(stripVTControlCharacters(printed.toString()).replace(/\.$/gm, ''));
}
