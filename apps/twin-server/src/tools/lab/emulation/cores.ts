import { isInstalled } from './tools.ts';

/** An emulated processor, and the tools that build for it. */
export interface Core {
  name: string;
  /** What `emulator_count` counts there. */
  counts: 'instructions' | 'cycles';
  /** The prefix of the GNU tools. */
  binutils: string;
  /** `clang` goes through LLVM's tools one by one, and uses only the GNU linker. */
  compiler: 'gcc' | 'clang';
  flags: string[];
  /** The start stub in lab/emulation; avr-libc brings its own. */
  start?: string;
  emulator: [command: string, ...args: string[]];
  packages: string;
}

function cortex(model: string): Core {
  return {
    name: `Cortex-${model.toUpperCase()}`,
    counts: 'instructions',
    binutils: 'arm-none-eabi-',
    compiler: 'gcc',
    flags: [`-mcpu=cortex-${model}`, '-mthumb'],
    start: 'start-arm.S',
    emulator: ['qemu-arm', '-cpu', 'max'],
    packages: 'gcc-arm-none-eabi qemu-user',
  };
}

export const cores = {
  esp32: {
    name: 'ESP32',
    counts: 'instructions',
    binutils: 'xtensa-lx106-elf-',
    compiler: 'clang',
    flags: [
      '--target=xtensa',
      '-U__XTENSA_CALL0_ABI__',
      '-D__XTENSA_WINDOWED_ABI__=1',
      '-fomit-frame-pointer',
    ],
    start: 'start-xtensa.S',
    // QEMU has no ESP32. This core has the same windowed instruction set, less MULUH and MULSH.
    emulator: ['qemu-xtensa', '-cpu', 'de233_fpu'],
    packages: 'clang-22 llvm-22 gcc-xtensa-lx106 qemu-user',
  },
  esp8266: {
    name: 'ESP8266',
    counts: 'instructions',
    binutils: 'xtensa-lx106-elf-',
    compiler: 'gcc',
    flags: [],
    start: 'start-xtensa.S',
    emulator: ['qemu-xtensa', '-cpu', 'lx106'],
    packages: 'gcc-xtensa-lx106 qemu-user',
  },
  esp32c3: {
    name: 'ESP32-C3',
    counts: 'instructions',
    binutils: 'riscv64-unknown-elf-',
    compiler: 'gcc',
    flags: ['-march=rv32imc', '-mabi=ilp32'],
    start: 'start-riscv.S',
    emulator: ['qemu-riscv32'],
    packages: 'gcc-riscv64-unknown-elf qemu-user',
  },
  cortexM0: cortex('m0'),
  cortexM3: cortex('m3'),
  cortexM4: cortex('m4'),
  cortexM7: cortex('m7'),
  atmega328p: {
    name: 'ATmega328P',
    counts: 'cycles',
    binutils: 'avr-',
    compiler: 'gcc',
    flags: ['-mmcu=atmega328p'],
    emulator: ['simavr', '-m', 'atmega328p', '-f', '16000000'],
    packages: 'gcc-avr avr-libc simavr',
  },
} satisfies Record<string, Core>;

export type CoreId = keyof typeof cores;

export function compilerOf(core: Core): string {
  return core.compiler === 'clang' ? 'clang-22' : `${core.binutils}gcc`;
}

/** What is missing to build for and run this core, with the command that installs it. */
export function missingTools(core: Core): string | undefined {
  const llvm = core.compiler === 'clang' ? ['llc-22', 'llvm-mc-22'] : [];
  const tools = ['cc', compilerOf(core), ...llvm, `${core.binutils}ld`, core.emulator[0]];
  const missing = tools.filter((tool) => !isInstalled(tool));
  if (missing.length === 0) return undefined;
  return `Missing ${missing.join(', ')}. Install with: sudo apt install gcc ${core.packages}`;
}
