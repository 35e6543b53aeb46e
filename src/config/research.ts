export const researchSettings = {};
