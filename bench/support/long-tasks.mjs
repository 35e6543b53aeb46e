// A search API with replies of 40 KB, and a model that searches for so many turns. It counts the calls that come twice.
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

const TURNS = Number(process.argv[2]);

let state = 1;
function random(below) {
  state = (state * 48_271) % 2_147_483_647;
  return state % below;
}
const WORDS = Array.from({ length: 20_000 }, () =>
  Array.from({ length: 2 + random(8) }, () => 'eeeettaaooiinnsshrdlcumwfgypb'[random(29)]).join(''),
);

/** Text that never repeats and compresses no better than prose, so that the store gains nothing from the stand-in. */
function prose(characters) {
  let text = '';
  while (text.length < characters) text += `${WORDS[random(1 + random(1 + random(WORDS.length)))]} `;
  return text;
}

const counts = { calls: 0, repeated: 0, repeatedFinished: 0, replyBytes: 0 };
const seen = new Set();
const latest = new Map();

/** A call is known to have been finished if its task had gone on to a later one. Call 0 is the same for every provider. */
function note(task, place) {
  counts.calls++;
  if (place === 0) return;
  if (seen.has(`${task} ${place}`)) counts.repeated++;
  if (place < latest.get(task)) counts.repeatedFinished++;
  seen.add(`${task} ${place}`);
  latest.set(task, Math.max(place, latest.get(task) ?? 0));
}

function search({ pathname, searchParams }) {
  const [number, turn] = searchParams.get('q').match(/\d+/g).map(Number);
  const provider = pathname.split('/').at(-1);
  note(`${provider} ${number}`, 2 * turn + 1);
  const results = Array.from({ length: 10 }, (_, rank) => ({
    url: `https://site${rank}.example/${provider}/${number}/${turn}`,
    title: `Source ${provider}`,
    text: `${turn === TURNS - 1 && rank === 3 ? `It is answer${number}. ` : ''}${prose(3900)}`,
  }));
  const body = JSON.stringify({ results });
  counts.replyBytes += body.length;
  return body;
}

function chat(body) {
  const [head, tail] = [body.toString('utf8', 0, 5000), body.toString('utf8', Math.max(0, body.length - 60_000))];
  const number = head.match(/question (\d+)/)[1];
  const turn = Number([...tail.matchAll(/"tool_call_id":"turn(\d+)"/g)].at(-1)?.[1] ?? 0);
  note(`${tail.match(/Source (\w)/)?.[1]} ${number}`, 2 * turn);
  const objective = `question ${number} part ${turn}`;
  const call = {
    id: `turn${turn + 1}`,
    type: 'function',
    function: { name: 'search', arguments: JSON.stringify({ objective }) },
  };
  const message = turn < TURNS ? { content: null, tool_calls: [call] } : { content: tail.match(/answer\d+/)?.[0] };
  return JSON.stringify({
    choices: [
      { index: 0, message: { role: 'assistant', ...message }, finish_reason: turn < TURNS ? 'tool_calls' : 'stop' },
    ],
    usage: { prompt_tokens: body.length >> 2, completion_tokens: 20 },
  });
}

async function replyTo(request) {
  const url = new URL(request.url, 'http://127.0.0.1');
  if (request.method === 'POST') return chat(await buffer(request));
  return url.pathname.startsWith('/search') ? search(url) : JSON.stringify(counts);
}

const server = createServer((request, response) =>
  replyTo(request).then(
    (body) => response.writeHead(200, { 'content-type': 'application/json' }).end(body),
    // The run was killed while it sent this.
    () => response.destroy(),
  ),
);
server.listen(0, '127.0.0.1', () => process.send(server.address().port));
process.on('disconnect', () => process.exit());
