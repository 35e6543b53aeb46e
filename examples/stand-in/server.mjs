// A scripted stand-in for search vendors, research vendors, models and the web, on this machine alone.
// It holds no real data and bills nothing. Figures made with it say nothing about any vendor or model.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { chat } from './model.mjs';
import { research } from './research.mjs';
import { search } from './search.mjs';
import { ORIGIN, servePage } from './site.mjs';

const server = createServer(async (request, response) => {
  try {
    const url = new URL(request.url, ORIGIN);
    const body = JSON.parse((await text(request)) || '{}');
    const reply = body.messages ? chat(body) : (research(url, body) ?? search(url, body));
    if (reply) response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
    else servePage(url, response);
  } catch (error) {
    response.writeHead(400).end(`The stand-in has no script for this request: ${error.message}`);
  }
});
const { hostname, port } = new URL(ORIGIN);
server.listen(Number(port), hostname, () => console.log(`The stand-in is at ${ORIGIN}. Ctrl-C stops it.`));
server.on('error', ({ message }) => {
  console.error(`The stand-in could not start; it may be running already. ${message}`);
  process.exitCode = 1;
});
