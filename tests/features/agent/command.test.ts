import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { valuesOf } from '../../support/model-run.js';
import { providerIn, until } from '../../support/project.js';
import { httpProvider, numberedQueries, numberOf, results, send } from '../../support/server.js';
import { commandBench } from './support.js';

const ANSWERS = 'console.log((await search()).hits[1].text);';
/** Starts a child that ignores SIGTERM and holds the output open, and notes both ids. */
const SPAWNS = `
  import { spawn } from 'node:child_process';
  const child = spawn('sh', ['-c', 'trap "" TERM; sleep 600'], { stdio: 'inherit' });
  child.unref();
  note([process.pid, child.pid]);`;

function isAlive(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).startsWith('Z');
  } catch {
    return false;
  }
}

describe("an agent's command", () => {
  it('has its calls capped, priced and replayed, and learns neither the name nor the key', async () => {
    const user = await commandBench(
      `const replies = [await search(7), await search(), await search('fail 9'), await search()];
      note({ task, replies, env: process.env, guessed: (await post(new URL('/search', task.search_url), { query: 'a 1' })).status });
      console.log('Thinking.\\n' + JSON.stringify({ answer: replies[1].hits[1].text, usd: 0.5, tokens: 7 }));`,
      {
        find: (request, response) =>
          numberOf(request) === 9 ? send(response, 500, { error: 'zebrafind broke' }) : results(0),
        files: {
          '.env':
            'OURS=key-of-zebra-1\nCOPY=Bearer key-of-zebra-1\nTAVILY_API_KEY=tvly-unused\nAGENT_API_KEY=its-own-key\n',
        },
      },
    );
    user.change({
      max_tool_calls: 2,
      providers: [httpProvider('zebrafind', user.search, { api_key: '${OURS}', usd_per_1k: 5 })],
    });
    const expected = { accuracy: 1, search_calls: 2, failed_search_calls: 1, model_tokens: 7, total_cost_usd: 0.505 };
    expect(valuesOf(await user.run(), 'zebrafind')).toMatchObject(expected);
    expect(valuesOf(await user.rescore(), 'zebrafind')).toMatchObject(expected);
    expect([user.search.requests.length, user.notes().length]).toEqual([2, 1]);

    const [{ task, replies, env, guessed }] = user.notes();
    expect(task).toMatchObject({ query: 'question 0', max_tool_calls: 2, fetch_url: null });
    expect([...replies.map(({ status }) => status), guessed]).toEqual([400, 200, 502, 429, 404]);
    expect(replies[1].hits[1]).toEqual({
      url: 'https://two.example/0',
      title: 'A page',
      text: 'It is answer0.',
      date: null,
    });
    expect(JSON.stringify(user.notes())).not.toMatch(/zebra|tvly-unused/);
    expect(env.AGENT_API_KEY).toBe('its-own-key');
    await expect(fetch(task.search_url, { method: 'POST' })).rejects.toThrow();
  });

  it('is refused before anything is spent if its program is missing', async () => {
    const { run, change, search } = await commandBench('', { agent: { command: ['no-such-program'] } });
    await expect(run()).rejects.toThrow(/"no-such-program" was not found/);
    change({ agent: { command: 'python3 agent.py' } });
    await expect(run()).rejects.toThrow(/\[python3, agent\.py\]/);
    expect(search.requests).toEqual([]);
  });

  it.each([
    ['crashes', 'process.exit(3);', 'exited with code 3'],
    ['hangs', 'setInterval(() => {}, 1000);', 'timed out'],
    [
      'floods its output',
      "for (;;) await new Promise((done) => process.stdout.write('x'.repeat(1e6), done));",
      'more than 10 MB',
    ],
  ])('that %s is explained by the end of its stderr, and leaves no process', async (name, ending, words) => {
    const { run, notes, filesWith } = await commandBench(
      `if (task.query.endsWith('0')) { ${ANSWERS} process.exit(); }
      ${SPAWNS} console.error('noise '.repeat(9000), 'last words', process.env.AGENT_API_KEY); ${ending}`,
      {
        queries: numberedQueries(2),
        agent: name === 'hangs' ? { timeout_seconds: 3 } : {},
        files: { '.env': 'AGENT_API_KEY=its-own-key\n' },
      },
    );
    const report = await run();
    expect(providerIn(report, 'alpha').trials).toMatchObject({ answered: 1, ungraded: 1 });
    expect(report.warnings.map(({ message }) => message).join()).toMatch(
      new RegExp(`${words}.*last words \\[redacted\\]`),
    );
    expect(new Set(notes().flat().map(isAlive))).toEqual(new Set([false]));
    expect(filesWith('its-own-key')).toEqual(['.env']);
  });

  it.each(['SIGINT', 'SIGKILL'])(
    'leaves no process after %s, and its searches are not bought again',
    async (signal) => {
      const { start, run, notes, search, write } = await commandBench(
        `import { existsSync } from 'node:fs';
      ${ANSWERS} ${SPAWNS} if (existsSync('quick')) child.kill('SIGKILL'); else setInterval(() => {}, 1000);`,
      );
      const { child, done } = start(['run', '--yes']);
      await until(() => notes().length === 1);
      child.kill(signal);
      await done;
      await until(() => !notes().flat().some(isAlive));
      write('quick', '');
      expect([valuesOf(await run(), 'alpha').accuracy, search.requests.length]).toEqual([1, 1]);
    },
  );

  it('stops the run if it fails on its first tasks, which are done again once it is mended', async () => {
    const { run, notes, write } = await commandBench(
      `note(task.query); if (!process.env.MENDED) throw new Error('No module named requests'); ${ANSWERS}`,
      { queries: numberedQueries(5) },
    );
    const warnings = [];
    const stopped = await run({ onWarning: ({ message }) => warnings.push(message) });
    expect([notes().length, providerIn(stopped, 'alpha').trials.pending]).toEqual([2, 5]);
    expect(warnings.join()).toMatch(/first tasks.*No module named requests/s);
    write('.env', 'MENDED=1\n');
    const report = await run();
    expect([report.run.id, providerIn(report, 'alpha').trials.answered]).toEqual([stopped.run.id, 5]);
  });

  it('does not excuse a provider whose failure, empty list or long results made it crash', async () => {
    const { run } = await commandBench(
      `const n = task.query.at(-1);
      await search('first 9');
      const { hits } = await search();
      if (n === '0') throw new Error('400: prompt is too long: 250000 tokens > 200000 maximum');
      if (n === '4') throw new Error('a bug of mine');
      console.log(hits[1].text);`,
      {
        queries: numberedQueries(5),
        find: (request, response) =>
          numberOf(request) === 1
            ? send(response, 500, {})
            : numberOf(request) === 2
              ? { results: [] }
              : results(numberOf(request)),
      },
    );
    const { trials, metrics } = providerIn(await run(), 'alpha');
    expect([trials.ungraded, metrics.accuracy.value, metrics.context_overflow.value]).toEqual([1, 0.25, 0.25]);
  });
});
