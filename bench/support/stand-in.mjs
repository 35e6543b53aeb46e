// A search API, a model and web pages, in a process of their own. A path begins with its delay in milliseconds.
// A provider whose name ends as in `a-200kb` sends that much real prose. A model named as in `agent-25` searches so often.
import { createServer } from 'node:http';
import { prose } from './prose.mjs';

const FILLER = 'The company said in a statement that its plans for the coming year remain much the same as before. ';

function search(url) {
  const number = Number(url.searchParams.get('q').match(/\d+/)[0]);
  const kb = Number(url.pathname.match(/-(\d+)kb$/)?.[1]);
  const results = Array.from({ length: 10 }, (_, rank) => ({
    url: `https://site${rank}.example/${number}`,
    title: `Result ${rank} for ${url.pathname} ${number}`,
    text: `${kb ? `${prose(number * 10 + rank, kb * 100)} ` : FILLER.repeat(3)}${rank === number % 13 ? `It is answer${number}.` : ''}`,
  }));
  return { results };
}

function chat({ model, messages, tools }, { host }) {
  const prompt = messages.map(({ content }) => JSON.stringify(content)).join('\n');
  const number = prompt.match(/question (\d+)/)?.[1];
  const made = messages.filter(({ role }) => role === 'tool').length;
  const searching = tools && made < Number(model.match(/-(\d+)$/)?.[1] ?? 1);
  const call = {
    id: 'call',
    type: 'function',
    function: { name: 'search', arguments: JSON.stringify({ objective: `question ${Number(number) + made}` }) },
  };
  const answer = `It is answer${number} ([source](http://${host}/0/page/${number})), says ${prompt.match(/for (\/\d+\/\w+)/)?.[1]}.`;
  const judged = prompt.match(/<(answer|result)>.*<\/\1>/)?.[0] ?? '';
  const right = judged.includes(number ? `answer${number}` : 'Canberra') || !prompt.includes('gold_answers');
  const results = [...prompt.matchAll(/<number>(\d+)<.*?<\/result>/g)].flatMap(([text, at]) =>
    text.includes(`answer${number}`) ? at : [],
  );
  const content = prompt.includes('grade')
    ? JSON.stringify({ grade: right ? 'CORRECT' : 'INCORRECT', reason: 'Scripted.', results })
    : answer;
  const message = searching ? { role: 'assistant', content: null, tool_calls: [call] } : { role: 'assistant', content };
  return {
    id: 'chat',
    model: 'stand-in',
    choices: [{ index: 0, message, finish_reason: searching ? 'tool_calls' : 'stop' }],
    usage: { prompt_tokens: 900, completion_tokens: 20 },
  };
}

/** Long replies are made once, so that making one does not hold up the others. */
const longReplies = new Map();
function searchReply(url) {
  if (!url.pathname.endsWith('-1000kb')) return JSON.stringify(search(url));
  if (!longReplies.has(url.pathname)) longReplies.set(url.pathname, Buffer.from(JSON.stringify(search(url))));
  return longReplies.get(url.pathname);
}

const server = createServer(async (request, response) => {
  const url = new URL(request.url, 'http://127.0.0.1');
  const [, delay, kind] = url.pathname.split('/');
  const due = Number(delay) > 0 && new Promise((resolve) => setTimeout(resolve, Number(delay)));
  if (kind === 'page') {
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(
        `<html><title>Page</title><body><article>${`<p>${FILLER.repeat(5)}</p>`.repeat(100)}</article></body></html>`,
      );
  } else if (kind === undefined) response.writeHead(404).end();
  else {
    const body =
      request.method === 'POST'
        ? JSON.stringify(chat(JSON.parse(Buffer.concat(await request.toArray())), request.headers))
        : searchReply(url);
    if (due) await due;
    response.writeHead(200, { 'content-type': 'application/json' }).end(body);
  }
});
server.listen(0, '127.0.0.1', () => process.send(server.address().port));
process.on('disconnect', () => process.exit());
