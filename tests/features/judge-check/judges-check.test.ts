import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { checkJudge } from '../../../src/features/judge-check/check.js';
import { loadConfig } from '../../../src/protocols/composed.js';
import { between, grade, serveModel } from '../../support/model.js';
import { describeWithData, sharedData } from '../../support/needs.js';
import { project } from '../../support/project.js';

const row = (answer, human_correct, query = 'Capital of Peru?') => ({
  query,
  answers: ['Lima'],
  answer,
  human_correct,
});
const ROWS = [row('Lima', true), row('The City of Kings', true), row('Cusco', false), row('Lima, Ohio', false)];

describe('judges check', () => {
  it('scores the rules with no settings, and leaves no file behind', async () => {
    const folder = project({
      'labels.jsonl': [...ROWS, { query: 'Why?', correct_looks_like: 'A reason', answer: 'So.', human_correct: true }],
    });
    const check = await folder.json(['judges', 'check', 'labels.jsonl']);
    expect(check).toMatchObject({
      judge: 'rules',
      n: 4,
      agreement: 0.5,
      kappa: 0,
      false_accepts: 1,
      false_rejects: 1,
      ungraded: [{ line: 5 }],
    });
    expect(check.disagreements.map(({ line }) => line)).toEqual([2, 4]);
    expect(readdirSync(folder.folder)).toEqual(['labels.jsonl']);
  });

  it('never takes the answer under test for the gold', async () => {
    const folder = project({ 'labels.csv': 'Question,Answer,Human correct\nCapital of Peru?,Cusco,no\n' });
    expect(await folder.cli(['judges', 'check', 'labels.csv'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('No row has literal "answers"'),
    });
  });

  it('knows grades that a data frame wrote as decimals', async () => {
    const folder = project({ 'labels.csv': 'query,label,mine\nWho?,3.0,3.0\nWhere?,0.0,0.0\nWhen?,2.0,1.0\n' });
    expect(await checkJudge(await loadConfig({}), folder.path('labels.csv'), { recorded: 'mine' })).toMatchObject({
      kind: 'passage',
      n: 3,
      false_rejects: 1,
    });
  });

  it('lists every bad label with its line', async () => {
    const folder = project({
      'labels.jsonl': [row('Lima', 'maybe'), row('Lima', true), row('Lima', null), row('Lima', -1)],
    });
    const { code, stderr } = await folder.cli(['judges', 'check', 'labels.jsonl']);
    expect([code, stderr.match(/:\d:/g)]).toEqual([2, [':1:', ':3:', ':4:']]);
  });

  it('asks a model judge once, blind to the human label, and leaves out what it cannot read', async () => {
    const llm = await serveModel(({ user }) => {
      const answer = between('answer', user);
      return answer === 'Cusco' ? 'Hmm.' : grade(answer.includes('Ohio') ? 'INCORRECT' : 'CORRECT');
    });
    const folder = project({ 'labels.jsonl': ROWS, 'searchproof.yaml': { models: { judge: llm.model('j') } } });
    expect(await folder.json(['judges', 'check', 'labels.jsonl'])).toMatchObject({
      n: 3,
      agreement: 1,
      kappa: 1,
      ungraded: [{ line: 3 }],
    });
    expect(llm.asked.map(({ user }) => user).join()).not.toMatch(/human|true|false/);
    await folder.json(['judges', 'check', 'labels.jsonl']);
    expect(llm.asked.filter(({ user }) => user.includes('Kings'))).toHaveLength(1);
    expect(await folder.json(['judges', 'check', 'labels.jsonl', '--judge', 'rules'])).toMatchObject({
      n: 4,
      agreement: 0.5,
    });
  });

  it('holds a judge of claims to its quotation, as a run does', async () => {
    const llm = await serveModel(() => grade('supported', { quote: 'The bridge was opened to traffic in 1932.' }));
    const claim = (text, label) => ({ claim: 'The bridge opened in 1932.', sources: [{ text }], label });
    const folder = project({
      'claims.jsonl': [
        claim('The bridge was opened to traffic in 1932.', 'Complete'),
        claim('The bridge is red.', 'irrelevant'),
      ],
    });
    expect(await folder.cli(['judges', 'check', 'claims.jsonl'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('models.judge'),
    });
    folder.write('searchproof.yaml', { models: { judge: llm.model('j') } });
    expect(await folder.json(['judges', 'check', 'claims.jsonl'])).toMatchObject({ n: 2, agreement: 1, kappa: 1 });
  });

  it('scores grades of passages on their scale', async () => {
    const passage = (text, human) => ({ query: 'Capital of Peru?', answers: ['Lima'], passage: text, human });
    const folder = project({
      'passages.jsonl': [passage('It is Lima.', 3), passage('Peru has a capital.', 1), passage('Cats.', 0)],
    });
    expect(await folder.json(['judges', 'check', 'passages.jsonl'])).toMatchObject({
      kind: 'passage',
      n: 3,
      agreement: 2 / 3,
      binary_kappa: 1,
    });
  });

  it('asks before paying, and stops at the budget', async () => {
    const llm = await serveModel(() => grade('CORRECT'));
    const judge = llm.model('j', { usd_per_1m_input: 0, usd_per_1m_output: 100_000, max_output_tokens: 10 });
    const folder = project({ 'labels.jsonl': ROWS, 'searchproof.yaml': { budget_usd: 2.5, models: { judge } } });
    expect([(await folder.cli(['judges', 'check', 'labels.jsonl'])).code, llm.asked.length]).toEqual([2, 0]);
    expect(await folder.json(['judges', 'check', 'labels.jsonl', '--yes'], { code: 3 })).toMatchObject({
      n: 2,
      pending: 2,
      cost_usd: 2,
    });
  });
});

describeWithData('judges check on published labels', () => {
  const near = (figure) => expect.toSatisfy((value) => Math.abs(value - figure) <= 0.0005);

  it.each([
    ['willia-umbrela1', 0.534, 0.286, 0.504, 0.399],
    ['h2oloo-fewself', 0.52, 0.277, 0.505, 0.428],
    ['Olz-gpt4o', 0.513, 0.262, 0.507, 0.366],
    ['RMITIR-GPT4o', 0.521, 0.239, 0.456, 0.396],
    ['RMITIR-llama70B', 0.493, 0.265, 0.487, 0.392],
    ['TREMA-4prompts', 0.389, 0.183, 0.342, 0.27],
    ['NISTRetrieval-instruct0', 0.428, 0.188, 0.383, 0.302],
    ['NISTRetrieval-instruct1', 0.428, 0.187, 0.382, 0.302],
    ['TREMA-rubric0', 0.445, 0.078, 0.162, 0.031],
  ])('reproduces the kappas of %s', async (recorded, ...figures) => {
    const { n, agreement, kappa, weighted_kappa, binary_kappa } = await checkJudge(
      await loadConfig({}),
      sharedData('judged-results', 'pairs.jsonl'),
      { recorded },
    );
    expect([n, agreement, kappa, weighted_kappa, binary_kappa]).toEqual([4423, ...figures.map(near)]);
  });

  it.each([
    ['factcheck-bench', 280, 90],
    ['expertqa', 220, 110],
  ])('takes the claims of %s, where only full support counts', async (name, n, supported) => {
    const llm = await serveModel(() => grade('not_found', { quote: '' }));
    const folder = project({ 'searchproof.yaml': { models: { judge: llm.model('j') } } });
    const check = await folder.json(['judges', 'check', sharedData('research', 'claims', `${name}.jsonl`)]);
    expect(check).toMatchObject({ kind: 'claim', n, false_accepts: 0, false_rejects: supported });
  });

  it('reproduces a recorded judge of answers, without the rows that it left blank', async () => {
    expect(
      await checkJudge(await loadConfig({}), sharedData('judged-answers', 'nq301.jsonl'), { recorded: 'gpt-4' }),
    ).toMatchObject({
      n: 1014,
      agreement: near(0.85),
      kappa: near(0.699),
      false_accepts: 54,
      false_rejects: 98,
    });
  });

  it.each([
    ['nq301', 1017, 0.717],
    ['evouna', 700, 0.849],
  ])('loads %s as it is', async (name, rows, containment) => {
    const { n, agreement } = await project().json(['judges', 'check', sharedData('judged-answers', `${name}.jsonl`)]);
    expect(n).toBe(rows);
    expect(agreement).toBeGreaterThan(containment);
  });
});
