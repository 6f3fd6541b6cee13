export const PASSWORD_LENGTH = { least: 4, most: 256 } as const;
