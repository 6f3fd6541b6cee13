export const KINDS = ['climate', 'weather', 'badge', 'meter'] as const;
export type Kind = (typeof KINDS)[number];
