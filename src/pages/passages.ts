/** Sentences with their trailing space. One that is longer than `most` is cut, at a space where there is one. */
function* sentences(text: string, most: number): Generator<string> {
  for (let rest of text.split(/(?<=[.!?] |[。！？\n])/)) {
    while (rest.length > most) {
      const space = rest.lastIndexOf(' ', most - 1);
      const inPair = /[\udc00-\udfff]/.test(rest.charAt(most));
      const cut = space > most / 2 ? space + 1 : most - Number(inPair);
      yield rest.slice(0, cut);
      rest = rest.slice(cut);
    }
    yield rest;
  }
}

/** Splits text into passages of at most `most` characters. Each repeats the sentence before it, if that is short. */
export function splitPassages(text: string, most = 1500): string[] {
  if (text.length <= most) return [text.trim()];
  const passages: string[] = [];
  let passage = '';
  let previous = '';
  for (const sentence of sentences(text, most)) {
    if (passage.length + sentence.length > most) {
      passages.push(passage.trim());
      passage = previous.length <= most / 4 && previous.length + sentence.length <= most ? previous : '';
    }
    passage += sentence;
    if (sentence.trim()) previous = sentence;
  }
  return [...passages, passage.trim()].filter(Boolean);
}
