export interface StarterVendor {
  use: string;
  variables: string[];
  modes: string[];
  /** It starts switched on. */
  chosen: boolean;
  /** The modes for its `try`, if it is to have one. */
  tried?: string[];
}

export const SCHEMA_FILE = 'searchproof.schema.json';
export const STARTER_QUERY_FILE = 'queries.jsonl';

export const STARTER_QUERIES = [
  { id: 'unix', query: 'At which laboratory was Unix developed?', answers: ['Bell Labs', 'Bell Laboratories'] },
  { id: 'github', query: 'Which company acquired GitHub in 2018?', answers: ['Microsoft'] },
  { id: 'rust', query: 'Who created the Rust programming language?', answers: ['Graydon Hoare'] },
]
  .map((row) => `${JSON.stringify(row)}\n`)
  .join('');

function vendorLine({ use, variables, modes, chosen, tried }: StarterVendor): string {
  const about = [variables.join(', ') || 'no key', ...(modes.length > 1 ? [`modes: ${modes.join(', ')}`] : [])];
  if (chosen && tried) {
    const grid = [...(tried.length > 1 ? [`mode: [${tried.join(', ')}]`] : []), 'results: [5, 10]'];
    return `${`  - use: ${use}`.padEnd(23)} # ${about.join('; ')}\n    try: { ${grid.join(', ')} }`;
  }
  return `${`  ${chosen ? '' : '# '}- ${use}`.padEnd(23)} # ${about.join('; ')}`;
}

/** A first searchproof.yaml, whose comments show the usual settings. */
export function starterSettings(vendors: StarterVendor[]): string {
  const lines = [...vendors.filter(({ chosen }) => chosen), ...vendors.filter(({ chosen }) => !chosen)].map(vendorLine);
  return `# yaml-language-server: $schema=./${SCHEMA_FILE}
# Paths are relative to this file. \${NAME} reads the environment, or a .env file beside this one.

# Rows need a "query". Give them "answers" to be graded without a model. CSV and Excel files work too.
queries: ${STARTER_QUERY_FILE}

# results: 10           # how many results each provider is asked for
# repeats: 1
# concurrency: 8        # calls in flight, per provider
# timeout_seconds: 30
# budget_usd: 5         # a hard cap on the run; every price must then be known

# One row of the report each. Write vendor:mode for another mode than the first, as in parallel:turbo.
# "searchproof providers" shows prices, and "searchproof providers --check" tries your keys.
providers:
${lines.join('\n')}

  # A vendor with settings of your own:
  # - name: exa-news
  #   use: exa
  #   params: { category: news }      # merged into the vendor's request
  #   usd_per_1k: 7                   # the price that you pay
  #   rate_per_second: 5
  #   notes: { plan: free tier }      # shown in the report

  # Your own search API:
  # - name: our-docs
  #   use: http
  #   url: https://search.example.com/v1
  #   headers: { authorization: "Bearer \${DOCS_KEY}" }
  #   body: { q: "{{query}}", limit: "{{results}}" }
  #   hits: { path: data.results, url: url, title: title, text: snippet }

# With models, one answers from each provider's results and another grades the answers.
# models:
#   answer: openai:gpt-5.6-terra
#   judge: openai:gpt-5.6-terra
`;
}
