/** Lays JSON out on lines, and changes no token: parsing it would round large numbers and drop repeated keys. */
export function indented(text: string): string {
  if (!/^\s*[[{]/.test(text) || text.trim().includes('\n')) return text;
  let depth = 0;
  const line = (): string => `\n${'  '.repeat(Math.max(0, Math.min(depth, 20)))}`;
  return text.replace(/"(?:[^"\\]|\\.)*"?|\[\]|\{\}|[[{,:] ?|[\]}]/g, (token) => {
    const sign = token.trim();
    if (sign === '{' || sign === '[') depth++;
    if (sign === '}' || sign === ']') depth--;
    if (sign === '{' || sign === '[' || sign === ',') return sign + line();
    return sign === '}' || sign === ']' ? line() + sign : sign === ':' ? ': ' : token;
  });
}
