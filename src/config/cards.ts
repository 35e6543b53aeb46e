export const cardSettings = {};
