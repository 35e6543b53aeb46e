export const gradingSettings = {};
