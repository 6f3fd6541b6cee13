export const LIMITS = {
  size: 4096,
  sizes: 8,
  longRunSeconds: 3600,
  volts: 60,
  milliamps: 100_000,
  powerLogBytes: 8 * 2 ** 20,
};

/** The clock that estimates assume for each emulated core: that of a common chip. */
export const MEGAHERTZ = {
  esp32: 240,
  esp8266: 80,
  esp32c3: 160,
  cortexM0: 48,
  cortexM3: 72,
  cortexM4: 168,
  cortexM7: 216,
  atmega328p: 16,
};

export type TargetId = 'host' | keyof typeof MEGAHERTZ;
export const TARGET_IDS = ['host', ...Object.keys(MEGAHERTZ)] as TargetId[];

/** What one run measures. */
export interface Plan {
  targets: TargetId[];
  /** All of them, unless given. */
  algorithms?: string[];
  sizes: number[];
  associatedSize: number;
  /** Of each timed figure. */
  samples: number;
  /** For each cipher; 0 leaves the long run out. */
  longRunSeconds: number;
  /** A folder with the source of mbedTLS, for the emulated cores. */
  mbedtls?: string;
  /** The serial port of a board that runs lab/platformio.ini. */
  board?: string;
}

export const DEFAULT_PLAN: Plan = {
  targets: ['host'],
  sizes: [10, 16, 100, 500],
  associatedSize: 16,
  samples: 30,
  longRunSeconds: 0,
};

export type Progress = (fraction: number, text: string) => void;

/** The plan as lab/harness reads it. */
export function planLine({ associatedSize, sizes }: Plan, rounds: number): string {
  return [rounds, associatedSize, ...sizes].join(' ');
}
