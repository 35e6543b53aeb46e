import type { FailureKind } from '../core/exchange.js';
import { mapStrings } from '../core/json.js';

// The one list of what errors say when the account is at fault. Vendors, research jobs, MCP servers and models all use it.

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|').replaceAll(' ', '[ _-]'), 'i');

const WORDINGS: [FailureKind, RegExp][] = [
  [
    'no_credit',
    anyOf(
      '(insufficient|not enough|no more|out of) (credit|fund|quota|balance|searches)',
      'monthly quota',
      'usage limit',
      'spend(ing)? (cap|limit)',
      'pay as you go limit',
      'billing (hard limit|not active)',
      'balance is too low',
      'payment required',
      'credits? limit',
      'credits? (are |is )?(depleted|exhausted)',
    ),
  ],
  // Google words its limit for a minute as OpenAI words an empty account, and only its status tells them apart.
  ['throttled', /RESOURCE_EXHAUSTED/],
  ['no_credit', anyOf('exceeded your current quota')],
  [
    'bad_key',
    anyOf(
      'invalid (api ?)?(key|token)\\b',
      '(key|token) (is )?invalid',
      'unauthori[sz]ed',
      '(incorrect|expired|missing) api ?key',
      'api ?key (is |has )?(not valid|expired|missing|required)',
    ),
  ],
  // A quota may be for a minute or a month. Waiting tells which.
  [
    'throttled',
    anyOf(
      'rate ?limit',
      '(too many|excessive) requests',
      'overloaded_error',
      'throttl(ed|ing)',
      'quota.{0,20}(exceeded|exhausted|reached)',
      'exceed(s|ed).{0,30}quota',
      'resource has been exhausted',
    ),
  ],
];

/** What an error means by its wording. The query is taken out, since errors can quote it. */
export function kindByWording(message: string, query = ''): FailureKind | undefined {
  const own = query.includes(' ') ? message.replaceAll(query, '') : message;
  return WORDINGS.find(([, wording]) => wording.test(own))?.[0];
}

const OWN_FIELDS = /^(errors?|message|detail|msg|info|(error_?)?(code|type)|status|reason|param|raw)$/i;

/** An error's messages and codes, without the parts of the request that it may echo. */
export function wordsIn(error: unknown): string {
  const words: string[] = [];
  mapStrings(error, (text, path) => {
    const field = path.findLast((step) => typeof step === 'string');
    if (field === undefined || OWN_FIELDS.test(field)) words.push(text.slice(0, 2000));
  });
  return words.join('\n');
}

const TOO_LONG = anyOf(
  'context (length|window|size|limit)',
  '(prompt|input) is too long',
  'input token count.{0,40}exceeds',
  'maximum prompt length',
  'request too large$',
  'too many input tokens',
);

/** Whether a model's error says that the conversation outgrew its context. */
export const saysTooLong = (words: string): boolean => words.split('\n').some((line) => TOO_LONG.test(line));

/** The code of a fault in which the user's proxy would not open the way to an API. */
export const TUNNEL_REFUSED = 'TUNNEL_REFUSED';
