export const GROUPED = /^[1-9]\d{0,2}([,.])\d{3}(?:\1\d{3})*$/;

/** The mark in a number that cannot be one that groups thousands, as in 0.375, 2,5 or 1,234.567. */
function decimalMarkOf(value: unknown): string | undefined {
  if (typeof value !== 'string' || GROUPED.test(value.trim())) return undefined;
  const mark = value.trim().match(/^[\d,. ]*?([,.])\d+$/)?.[1];
  return mark && value.split(mark).length === 2 ? mark : undefined;
}

/**
 * Reads a column of counts. By itself 1.125 could be either a fraction or a thousand and more, so
 * the column decides: a mark groups thousands unless one of the first values shows it to be the decimal mark, or it is `usualMark`.
 */
export function countReader(firstValues: readonly unknown[], usualMark?: string): (value: unknown) => number {
  const ofColumn = firstValues.map(decimalMarkOf).find(Boolean) ?? usualMark;
  return (value) => {
    if (typeof value === 'number') return value;
    const decimal = decimalMarkOf(value) ?? ofColumn;
    const [whole = '', ...fraction] = decimal ? String(value).split(decimal) : [String(value)];
    return Number([whole.replace(/[,. ](?=\d{3}\b)/g, ''), ...fraction].join('.'));
  };
}
