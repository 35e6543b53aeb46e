/** The inside of a character class: scripts written without spaces between words. */
export const UNSPACED =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}\\p{sc=Tibetan}ー';

const PLAIN_LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ı: 'i',
  ς: 'σ',
  '−': '-',
};

/**
 * Drops case and accents. Marks that make a different letter, such as Indic and Thai vowels
 * or Japanese voicing, stay.
 */
export function fold(text: string): string {
  if (!/[\u0080-\uffff]/.test(text)) return text.toLowerCase();
  return text
    .replace(/[¼-¾⅐-⅞™℠]|(?<=\p{L}{3}|\d{4})[¹²³⁰⁴-⁹]/gu, ' $&')
    .replace(/[，：]/g, '$& ')
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]|[\u0591-\u05bd]|[\u064b-\u065f]|[\u00ad\u200b\u2060\ufeff]/g, '')
    .replace(/[ßæœøłđðþıς−]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC');
}
