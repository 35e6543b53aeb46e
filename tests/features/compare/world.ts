import { between } from '../../support/model.js';
import { bench } from '../../support/model-run.js';
import { numberOf } from '../../support/server.js';

export const bare = (n) => Array.from({ length: n }, (_, at) => ({ id: `q${at}`, query: `question ${at}` }));
export const winner = (label, reason = 'Scripted.') => JSON.stringify({ winner: label, reason });
export const outputs = ({ user }) => [between('output_a', user), between('output_b', user)];

/** Prefers the output that `worth` rates higher, and passes the canaries. */
export const preferring = (worth) => (turn) => {
  const [a, b] = outputs(turn).map((text) =>
    turn.user.includes('Australia') ? +text.includes('Canberra') : worth(text),
  );
  return winner(a === b ? 'TIE' : a > b ? 'A' : 'B', `It is ${a} against ${b}.`);
};
export const byQuality = preferring((text) => Number(text.match(/quality (\d)/)?.[1] ?? 0));

/** Providers whose one hit says `says(provider, n)`, or that fail where it is null. The answering model repeats it. */
export function duelling({ says, judge = byQuality, settings = {}, models = { referee: judge }, ...rest }) {
  return bench({
    queries: bare(4),
    providers: ['alpha', 'beta'],
    find(request, response) {
      const text = says(request.path.slice(1), numberOf(request));
      if (text === null) return void response.writeHead(500).end('Down.');
      return { results: [{ url: 'https://example.com/?utm_source=vendor', title: 'Page', text }] };
    },
    models: { writer: ({ user }) => between('text', user), ...models },
    settings: () => ({ compare: true, ...settings }),
    ...rest,
  });
}
