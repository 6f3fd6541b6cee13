/** The most flash that an ESP32 module commonly has. */
export const MAX_IMAGE_BYTES = 16 * 1024 * 1024;
/** What a blank board needs besides the image, and the most that each may take. */
export const LOADER_BYTES = { bootloader: 32 * 1024, partitions: 4096 } as const;
export type LoaderFile = keyof typeof LOADER_BYTES;
export const LOADER_FILES = ['bootloader', 'partitions'] as const satisfies LoaderFile[];

export const MAX_RELEASES = 500;
export const MAX_KEY_STEPS = 100;
/** A stage's number is one digit of an index term. */
export const MAX_STAGES = 9;
export const MAX_OPEN_ROLLOUTS = 40;
export const ENDED_ROLLOUTS_KEPT = 30;
