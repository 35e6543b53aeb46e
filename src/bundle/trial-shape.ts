import * as z from 'zod';
import { composedOf, type Fact } from '../core/facts.js';
import { constantFacts, sharedDetail, sharedFacts } from '../core/shared-facts.js';
import { scope } from '../core/stored.js';
import { TRIAL_STATES, type Trial, type TrialDetail, type TrialFacts } from '../core/trial.js';
import { FEATURES } from '../protocols/protocol.js';

const FACTS: [string, Fact][] = [constantFacts, sharedFacts, ...FEATURES.map(({ facts = {} }) => facts)].flatMap(
  Object.entries,
);

const facts = composedOf<TrialFacts>(
  z.object,
  FACTS.map(([name, { shape }]) => ({ [name]: name in constantFacts ? shape : shape.optional() })),
);
const detail = composedOf<TrialDetail>(z.object, [
  sharedDetail,
  ...FEATURES.map(({ detail = {} }) => z.object(detail).partial().shape),
]);

export const trialShape: z.ZodType<Trial> = scope.extend({
  state: z.enum(TRIAL_STATES),
  score: z.number().min(0).max(1).nullable(),
  facts,
  detail,
});

/** The facts with no text in them. One that nothing has declared is withheld whole. */
export function withheldFacts(given: TrialFacts): TrialFacts {
  const known = FACTS.filter(([name]) => Reflect.get(given, name) !== undefined);
  return Object.assign({}, ...known.map(([name, { withheld }]) => ({ [name]: withheld(Reflect.get(given, name)) })));
}
