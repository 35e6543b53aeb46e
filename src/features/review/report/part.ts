import type { ReportPart } from '../../../report/part.js';
import { kindsIn, loadEntries } from '../items.js';
import { correctionOf, isCorrectable } from './correction.js';
import { kindReport, surveyOf } from './survey.js';
import type { ReviewFields } from './types.js';
import { correctionWarnings, kindWarnings, otherGuidelines, recallUnchecked } from './warnings.js';

export const reviewPart: ReportPart<ReviewFields> = async (data, core) => {
  const present = kindsIn(data);
  if (present.length === 0) return { warnings: recallUnchecked(data) };
  const entries = await loadEntries(data);
  const surveys = present.map((kind) => surveyOf(data, kind, entries));
  const kinds = await Promise.all(surveys.map((survey) => kindReport(data, survey)));
  const answers = surveys.find((survey) => isCorrectable(data, survey));
  const corrected = answers && correctionOf(data, core, answers);
  return {
    fields: { people: { kinds, correction: corrected?.correction ?? null } },
    metrics: corrected?.metrics,
    warnings: [
      ...correctionWarnings(corrected?.correction),
      ...kinds.flatMap((report, index) => kindWarnings(report, index === 0)),
      ...otherGuidelines(data, surveys, entries),
    ],
  };
};
