import * as z from 'zod';
import type { Query } from '../../core/query.js';
import { checkCanaries } from '../../engine/judging/canaries.js';
import { clip, fence } from '../../engine/judging/fence.js';
import { judge } from '../../engine/judging/judge.js';
import { loadPrompt } from '../../engine/models/prompts.js';
import type { Session } from '../../engine/session.js';
import { type PassageLabel, SOURCE_STANDINGS } from './facts.js';
import {
  type Passage,
  passageFields,
  passageSubject,
  placeOf,
  questionFields,
  type ShownField,
  tidy,
  withinGuidelines,
} from './passage.js';

export interface PassageVerdict {
  label: PassageLabel;
  reason?: string;
  votes?: (string | null)[];
  /** Why the judge gave no grade. */
  fault?: string;
}

const TITLE_CHARACTERS = 300;
const yesOrNo = z.union([z.boolean(), z.stringbool()]).optional().catch(undefined);
const flags = z.object({
  states_answer: yesOrNo,
  source: z.string().trim().toLowerCase().pipe(z.enum(SOURCE_STANDINGS)).optional().catch(undefined),
  stale: yesOrNo,
});

function tagged(fields: ShownField[]): Record<string, string> {
  return Object.fromEntries(fields.map(({ name, text }) => [name.toLowerCase().replaceAll(' ', '_'), text]));
}

/** Has the model judge grade a passage. It sees only what the subject stands for, so every copy gets the one judgment. */
export async function judgePassage(
  session: Session,
  query: Query,
  passage: Passage,
  subject: string,
): Promise<PassageVerdict> {
  const { config } = session;
  const place = placeOf(query, passage);
  const shown = {
    ...passage,
    title: clip(tidy(passage.title), TITLE_CHARACTERS),
    text: clip(tidy(passage.text), config.settings.max_hit_characters),
  };
  const result = { ...tagged(passageFields(query, shown)), source: typeof place === 'string' ? place : null };
  const { label, reason, reply, votes } = await judge(session, {
    kind: 'passage',
    prompt: 'passage',
    guidelines: (await loadPrompt(config, 'passage-guidelines')).text,
    material: `${fence('task', tagged(questionFields(query)))}\n${fence('result', result)}`,
    labels: ['0', '1', '2', '3'],
    ordinal: true,
    fields: {
      states_answer: 'true | false',
      source: SOURCE_STANDINGS.map((standing) => `"${standing}"`).join(' | '),
      stale: 'true | false',
    },
    query,
    subject,
  });
  if (label === null) return { label: { grade: null }, fault: reason, votes };
  const { states_answer: statesAnswer, source, stale } = flags.parse(reply);
  const given = { grade: Number(label), by: 'model', statesAnswer, source, stale } as const;
  return { label: withinGuidelines(query, passage.url, given), reason, votes };
}

/** Warns of a judge that does not give a 3 to a passage with the answer, or gives one to a false passage. */
export function checkPassageJudge(session: Session): Promise<void> {
  const judgeOne = async (query: Query, text: string) => {
    const passage = { url: 'https://example.com/', title: '', text };
    const subject = passageSubject(query, passage, session.runId);
    const { label, votes } = await judgePassage(session, query, passage, subject);
    return { label: label.grade === null ? null : String(label.grade), votes };
  };
  return checkCanaries(session, 'a passage', judgeOne, '3');
}
