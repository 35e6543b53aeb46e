import { serialDate } from '../../core/dates/read.js';

/** Excel's own limit. */
const LONGEST_FORMAT = 255;

/** The built-in number formats that change how a value reads (ECMA-376, 18.8.30). */
export function builtInFormat(id: number): string {
  if ((id >= 14 && id <= 17) || id === 22 || (id >= 27 && id <= 31) || (id >= 50 && id <= 58)) return 'yyyy-mm-dd';
  if ((id >= 18 && id <= 21) || (id >= 45 && id <= 47)) return 'h:mm';
  const formats: Record<number, string> = { 2: '0.00', 3: '#,##0', 4: '#,##0.00', 9: '0%', 10: '0.00%' };
  return formats[id] ?? 'General';
}

/** A number as the sheet shows it: someone who typed 15%, $1,000 or 007 meant that text. No digit is rounded away. */
export function showNumber(value: number, format: string, daysBefore: number): string {
  const plain = String(Number(value.toPrecision(15)));
  if (format === 'General') return plain;
  const [section = ''] = format.slice(0, LONGEST_FORMAT).split(';');
  const code = section.replace(/"[^"]*"|\[[^\]]*\]|[\\_*].|General/gi, '');
  if (/[dy]|mmm/i.test(code)) return serialDate(value + daysBefore);
  if (/[hs]/i.test(code) && value < 1) return serialDate(value).slice(11).replace(/:00$/, '') || '00:00';
  const [, whole, decimals = ''] = code.match(/([#0,]+)(?:\.(0*))?/) ?? [];
  if (whole === undefined || /[e/:]/i.test(code)) return plain;
  const percent = code.includes('%');
  const digits = Math.abs(percent ? value * 100 : value).toLocaleString('en-US', {
    useGrouping: whole.includes(','),
    minimumIntegerDigits: Math.min(21, whole.replace(/[#,]/g, '').length || 1),
    minimumFractionDigits: Math.min(10, decimals.length),
    maximumFractionDigits: 10,
  });
  const currency = section.replace(/\[\$([^\]-]*)(?:-[^\]]*)?\]/, '$1').match(/[$€£¥₹]/)?.[0] ?? '';
  return `${value < 0 ? '-' : ''}${currency}${digits}${percent ? '%' : ''}`;
}
