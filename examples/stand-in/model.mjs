// Plays the agent, the answerer, the writer of cards and the judges, by matching text. It is no language model.
import { factFor } from './facts.mjs';

/** What searchproof asks every judge first, to see that it works. */
const CANARY = { answer: 'Canberra', sentence: 'Canberra is the capital of Australia.' };

const between = (tag, text) => text.match(new RegExp(`<${tag}>\\n?(.*?)\\n?</${tag}>`, 's'))?.[1];
const grade = (label, reason, more) => JSON.stringify({ grade: label, reason, ...more });

function answer(fact, read) {
  return fact && read.includes(fact.answer) ? fact.sentence : 'I could not find the answer.';
}

function card(query, fact, read) {
  const source = fact && read.match(new RegExp(`http://\\S+/news/${fact.id}`))?.[0];
  return `QUERY INTENT: ${query}
QUERY TYPE: ${fact?.type ?? 'other'}
RECENCY AWARE: no
TEMPORAL INTENT: historical
COMPLETENESS CRITERIA:
- Does the answer ${source ? `name ${fact.answer}` : 'say that nothing was found'}?
PARTIALNESS CRITERIA:
- Does it describe the event without the name?
IRRELEVANCE CRITERIA:
- Is it about another company?
FACTS:
${source ? `- ${fact.sentence} ${source}` : ''}`;
}

function judgeClaim(claim, user) {
  const fact = factFor(claim) ?? CANARY;
  const quote = fact.sentence;
  if (!user.replace(claim, '').includes(quote)) return grade('not_found', 'The page does not say so.');
  return grade(claim.includes(fact.answer) ? 'supported' : 'contradicted', `The page names ${fact.answer}.`, { quote });
}

function judge(system, user, fact = CANARY) {
  const given = between('answer', user) ?? between('result', user) ?? '';
  const right = /unanswerable/.test(user) ? given.includes('could not find') : given.includes(fact.answer);
  const reason = right ? 'It meets the criteria.' : 'It does not meet the criteria.';
  if (system.includes('"Complete"'))
    return grade(right ? 'Complete' : 'Irrelevant', reason, { questions: { C1: right } });
  return grade(right ? 'CORRECT' : 'INCORRECT', reason);
}

function judgeResults(user, fact = CANARY) {
  const holding = user.match(/<result>.*?<\/result>/gs).filter((result) => result.includes(fact.answer));
  const results = holding.map((result) => Number(between('number', result)));
  return grade(results.length > 0 ? 'CORRECT' : 'INCORRECT', `${results.length} of them name it.`, { results });
}

function compare(user, fact = CANARY) {
  const [a, b] = ['output_a', 'output_b'].map((tag) => between(tag, user).includes(fact.answer));
  const winner = a === b ? 'TIE' : a ? 'A' : 'B';
  return JSON.stringify({ winner, reason: a === b ? 'They serve equally.' : `Only ${winner} names ${fact.answer}.` });
}

function agree(user, fact) {
  const agreed = fact && user.match(/<answer>.*?<\/answer>/gs).every((given) => given.includes(fact.answer));
  return agreed ? grade('AGREE', 'All name it.', { short_answer: fact.answer }) : grade('DIFFER', 'Not all name it.');
}

function reply(system, user, results) {
  const query = between('query', user) ?? '';
  const fact = factFor(query);
  const read = [user, ...results].join('\n');
  if (between('sentences', user)) return '{"not_claims": []}';
  if (between('output_a', user)) return compare(user, fact);
  if (system.includes('"results"')) return judgeResults(user, fact);
  if (system.includes('"AGREE"')) return agree(user, fact);
  if (between('claim', user)) return judgeClaim(between('claim', user), user);
  if (system.includes('COMPLETENESS CRITERIA:')) return card(query, fact, read);
  return system.includes('"grade"') ? judge(system, user, fact) : answer(fact, read);
}

/** A reply in the format of OpenAI's chat completions. Given tools, it searches once before it answers. */
export function chat({ model, messages, tools }) {
  const [[system], [user], results] = ['system', 'user', 'tool'].map((role) =>
    messages
      .filter((message) => message.role.replace('developer', 'system') === role)
      .map(({ content }) => (typeof content === 'string' ? content : content.map(({ text }) => text).join(''))),
  );
  const searches = tools && results.length === 0;
  const [argument] = tools?.[0].function.parameters.required ?? [];
  const call = { name: 'search', arguments: JSON.stringify({ [argument]: between('query', user) }) };
  const message = searches
    ? { content: null, tool_calls: [{ id: 'call_1', type: 'function', function: call }] }
    : { content: reply(system, user, results) };
  return {
    model,
    choices: [
      { index: 0, message: { role: 'assistant', ...message }, finish_reason: searches ? 'tool_calls' : 'stop' },
    ],
    usage: { prompt_tokens: 500, completion_tokens: 50, total_tokens: 550 },
  };
}
