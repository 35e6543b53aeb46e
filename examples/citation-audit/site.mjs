// The fictional site that report.md cites.
import { createServer } from 'node:http';

const PAGES = {
  '/fleet': 'Norvik Ferries runs 14 vessels on the Skarn Strait. Two of them are electric, and the rest burn diesel.',
  '/history':
    'Ada Lind founded Norvik Ferries in 1962, with one wooden boat. Her granddaughter runs the company today.',
};

createServer(({ url }, response) => {
  if (url === '/about') return response.writeHead(301, { location: '/history' }).end();
  const status = url in PAGES ? 200 : url === '/members' ? 403 : 404;
  response.writeHead(status, { 'content-type': 'text/plain' }).end(PAGES[url]);
}).listen(8788, '127.0.0.1', () => console.log('The site is at http://127.0.0.1:8788.'));
