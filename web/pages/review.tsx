import type { VNode } from 'preact';
import type { RubricsReply } from '../../src/server/routes/review.js';
import { apiUrl, backUrl, go, type Parameters, type Place, pageUrl } from '../address.js';
import { useLoading } from '../api.js';
import { useTitle } from '../hooks.js';
import { submitted } from '../parts/controls.js';
import { Empty, Loaded } from '../parts/states.js';
import { Desk, PILE_WORDS } from '../review/desk.js';
import { useGrader } from '../review/grader.js';

function Welcome({ start }: { start(name: string): void }): VNode {
  return (
    <Empty title="Grade blind">
      <p>
        You will see one thing at a time, without its provider or the machine's grade. Your grades replace the machine's
        in the report, and show how far its others can be trusted.
      </p>
      <form class="row" onSubmit={(event) => start(submitted(event).name ?? '')}>
        <label class="field grow">
          <span>Your name</span>
          <input name="name" maxLength={100} autocomplete="name" required />
        </label>
        <button type="submit" class="primary">
          Start grading
        </button>
      </form>
    </Empty>
  );
}

export function ReviewPage(place: Place): VNode {
  const { run, parameters } = place;
  const [grader, name] = useGrader();
  const change = (changes: Parameters): void => go(pageUrl(run, 'review', { ...parameters, ...changes }));
  useTitle('Grade');

  return (
    <Loaded from={useLoading<RubricsReply>(apiUrl(run, 'review'))}>
      {({ rubrics, pooled }) => {
        const rubric = rubrics.find(({ name, plural }) => [name, plural].includes(parameters.kind ?? '')) ?? rubrics[0];
        if (!rubric) {
          return (
            <Empty title="Nothing to grade in this run">
              <p>
                To grade its results, set <code>grade_results: true</code> and run <code>searchproof rescore</code>. No
                search is repeated.
              </p>
            </Empty>
          );
        }
        if (grader === '') return <Welcome start={name} />;
        const pile = PILE_WORDS.find((words) => words.pile === parameters.pile)?.pile ?? 'sample';
        const sitting = {
          grader,
          kind: rubric.name,
          pile,
          ungraded: parameters.ungraded === 'true',
          subject: parameters.item,
        };
        return (
          <>
            <div class="row title">
              {parameters.back && <a href={backUrl(place, {})}>← Query</a>}
              <h1>Grade {rubric.plural}</h1>
              <span class="quiet">
                as {grader} ·{' '}
                <button type="button" class="link" onClick={() => name('')}>
                  change name
                </button>
              </span>
              <label class="end">
                <input
                  type="checkbox"
                  checked={sitting.ungraded}
                  onChange={() => change({ ungraded: !sitting.ungraded })}
                />{' '}
                Pass over what others graded
              </label>
              {rubrics.length > 1 && (
                <nav class="row" aria-label="What to grade">
                  {rubrics.map(({ name: kind, plural }) => (
                    <a
                      key={kind}
                      class="button"
                      href={pageUrl(run, 'review', { ...parameters, kind, item: undefined })}
                      aria-current={kind === rubric.name ? 'page' : undefined}
                    >
                      {plural}
                    </a>
                  ))}
                </nav>
              )}
            </div>
            <Desk run={run} rubric={rubric} sitting={sitting} pooled={pooled} back={parameters.back} />
          </>
        );
      }}
    </Loaded>
  );
}
