import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fence } from '../../src/engine/judging/fence.js';
import { majority } from '../../src/engine/judging/panel.js';
import { readLabel } from '../../src/engine/judging/reply.js';
import { EVIDENCE_CHARACTERS, poolEvidence } from '../../src/features/answers/evidence.js';
import { withoutThinking } from '../../src/models/conversation.js';

const read = (reply, labels = ['INCORRECT', 'CORRECT']) => readLabel(withoutThinking(reply), labels)?.label ?? null;

describe("reading a judge's reply", () => {
  it.each([
    ['{"grade": "INCORRECT", "reason": "CORRECT would be Paris"}', 'INCORRECT'],
    ['```json\n{"grade": "CORRECT", "reason": "ok"}\n```', 'CORRECT'],
    ['<think>Maybe {"grade": "CORRECT"}?</think>\n{"grade": "INCORRECT"}', 'INCORRECT'],
    ['Maybe {"grade": "CORRECT"}?</think>{"grade": "INCORRECT"}', 'INCORRECT'],
    ['{"grade": "CORRECT", "reason": "two\nlines, a } and a \\$",}', 'CORRECT'],
    ['Here {it is}: {"reason": "it says \\"{\\"grade\\": \\"CORRECT\\"}\\"", "grade": "incorrect"}', 'INCORRECT'],
    ['{"grade": "INCORRECT", "reason": "It ends with </think>"}', 'INCORRECT'],
    ['{\n  // It\'s not "CORRECT" }\n  "grade": "INCORRECT" /* sure */\n}', 'INCORRECT'],
    ["{'grade': 'CORRECT', 'reason': 'a } inside'}", 'CORRECT'],
    ['{grade: "CORRECT", reason: "see https://a.example"}', 'CORRECT'],
    ['{"grade": "CORRECT" | "INCORRECT", "reason": "one short sentence"}', null],
    ['{"grade": "CORRECT" // or', null],
    ['{"grade": "NOT_ATTEMPTED"}', null],
    ['{"grade": "PARTIALLY CORRECT"}', null],
    ['{"grade": "C"}', null],
    ['{"grade": ["CORRECT"]}', null],
    ['CORRECT', null],
    ['{"grade": "CORRECT"} or rather {"grade": "INCORRECT"}', null],
    ['<think>{"grade": "CORRECT"}', null],
    ['{"grade": "CORRECT", "reason": "cut o', null],
    ['', null],
  ])('%j gives %s', (reply, label) => expect(read(reply)).toBe(label));

  it('takes a number only if it is on the scale', () => {
    expect(['{"grade": 2}', '{"grade": "0"}', '{"grade": 2.5}'].map((reply) => read(reply, ['0', '1', '2']))).toEqual([
      '2',
      '0',
      null,
    ]);
  });
});

it('lets no text write a tag inside its fence', () => {
  const piece = fc.constantFrom('<', '/', '>', ' ', '\n', '\u200b', '＜', 'a', 'A', '3', '=');
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 20 }), (text) => {
      expect(fence('a', text).match(/[<＜][\s\u200b/]*a/gi)).toHaveLength(2);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

it('gives a panel a label only where more than half back it', () => {
  expect(
    [
      ['a', 'b', 'a'],
      ['a', 'b'],
      ['a', null],
      ['a', 'a', null],
    ].map((votes) => majority(votes)),
  ).toEqual(['a', null, null, 'a']);
  const scale = [0, 1, 2, 3];
  expect([[0, 3, 2], [3, 1], [2, 2, null], [1, 3, null], [null]].map((votes) => majority(votes, scale))).toEqual([
    2,
    1,
    2,
    null,
    null,
  ]);
});

it('keeps the hit that bears an answer out when the pool is too large to show', () => {
  const hit = (n, text) => ({
    url: `https://x.example/${n}`,
    title: '',
    text: `${text} ${'filler '.repeat(400)}`,
    date: null,
  });
  const hits = [...Array.from({ length: 100 }, (_, n) => hit(n, 'who is the CFO of Acme')), hit(999, 'Okonkwo joined')];
  const evidence = poolEvidence('Who is the CFO of Acme?', hits, 4000)('The CFO is Okonkwo.');
  expect(evidence).toContainEqual(hits[100]);
  expect(evidence.map(({ text }) => text).join('').length).toBeLessThan(EVIDENCE_CHARACTERS);
  expect(poolEvidence('Who is the CFO of Acme?', hits.toReversed(), 4000)('The CFO is Okonkwo.')).toEqual(evidence);
});

it('finds the evidence for a Chinese answer that opens with a number', () => {
  const hit = (url, text) => ({ url, title: '', text, date: null });
  const others = Array.from({ length: 40 }, (_, at) => hit(`https://a.example/${at}`, '渡轮每天出发。'.repeat(400)));
  const telling = hit('https://z.example/', '公司于1962年在挪威成立。');
  expect(poolEvidence('Where?', [...others, telling], 4000)('1962年成立于挪威')).toContainEqual(telling);
});

it('reads replies as a real small model wrote them, but never takes the copied format for a choice', () => {
  const winnerIn = (reply) => readLabel(reply, ['A', 'B', 'TIE'], 'winner')?.label;
  expect(winnerIn('<json>\n{"winner": "B", "reason": "It is right."}\n</json>')).toBe('B');
  expect(winnerIn('<winner>A</winner>\n<reason>It is right.')).toBe('A');
  expect(winnerIn('<winner>A</winner>\n<winner>B</winner>')).toBeUndefined();
  expect(winnerIn('The page says <winner>A</winner>.')).toBeUndefined();
  expect(winnerIn('{"winner": "A" | "B" | "TIE", "reason": "A"}')).toBeUndefined();
  expect(['Output B', 'output_a', 'Bharat'].map((name) => winnerIn(`{"winner": "${name}"}`))).toEqual([
    'B',
    'A',
    undefined,
  ]);
});
