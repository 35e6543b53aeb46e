import type { Decision } from '../config/decision.js';
import type { Place } from '../config/source.js';
import type { Controls } from '../engine/controls.js';
import type { LoadedSet } from '../queries/load.js';

export interface RunOptions extends Place, Controls {
  /** The query file, or its rows, in place of the `queries` setting. */
  queries?: string | readonly (string | object)[];
  /** Which column of that file holds each field, as in `{ query: 'Prompt' }`. */
  map?: Record<string, string>;
  /** Ask a seeded sample of this many queries. With `continue`, add queries until the run has this many. */
  limit?: number;
  /** Keep the rows that match, each written `field=value`. */
  where?: string[];
  /** The names of the providers to use. By default, all. */
  only?: string[];
  /** Start a new run, although the same one is unfinished. */
  new?: boolean;
  /** The id of a run to add providers or queries to. */
  continue?: string;
  /** Ask again where a provider ended in an error. The report discloses it. */
  retryErrors?: boolean;
  /** Send again the research jobs whose first submit had an unknown outcome. They may then be billed twice. */
  resubmit?: boolean;
  /** Goes over the `decision` settings, for early stopping and the report. */
  decision?: Partial<Decision>;
  /** Only make the plan. */
  dryRun?: boolean;
}

/** A race begins with all its setups and queries, so there is no run to continue. */
export type TuneOptions = Omit<RunOptions, 'continue'>;

/** Options from the command line, which may have read their query file already. */
export interface PreparedOptions extends RunOptions {
  queries?: string;
  loaded?: LoadedSet;
  /** Race the providers, then confirm the winner. */
  tune?: boolean;
}
