export const MODES = ['stemmed', 'trigram', 'titles'] as const;
export type Mode = (typeof MODES)[number];
