export const pageSettings = {};
