export const EXIT = { done: 0, checkFailed: 1, badInput: 2, pending: 3, interrupted: 130 } as const;
