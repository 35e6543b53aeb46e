/** A provider's date as ISO 8601, or null. One with no zone is UTC, wherever this runs. */
export function readDate(value: unknown): string | null {
  if (typeof value === 'number') return isoOf(value < 1e11 ? value * 1000 : value);
  if (typeof value !== 'string' || !/\d{4}/.test(value)) return null;
  if (/^\d{4}-\d\d-\d\d$/.test(value)) return value;
  const zoned = /(Z|GMT|UTC|:\d\d(\.\d+)? ?[+-]\d\d:?\d\d)$/.test(value);
  return isoOf(Date.parse(zoned ? value : `${value}${/\dT\d/.test(value) ? 'Z' : ' UTC'}`));
}

function isoOf(ms: number): string | null {
  return Number.isNaN(new Date(ms).getTime()) ? null : new Date(ms).toISOString();
}
