/** What an answer was checked against. `gold` is criteria that state the fact. */
export type AnswerBasis = 'gold' | 'card' | 'evidence';

/** A hit that looks like a copy of the answer key. */
export interface Leak {
  /** From 1. */
  rank: number;
  url: string;
  sign: 'dataset_page' | 'question_with_answer';
}

export interface AnswerFacts {
  /** The answer says that it has none. */
  declined?: boolean;
  /** It was given with no hit to go by. */
  foundNothing?: boolean;
  answerBasis?: AnswerBasis;
  leaks?: Leak[];
  /** Where a panel judged the hits: on how many it was unanimous, and of how many. */
  recallAgreement?: [unanimous: number, judged: number];
}

/** One entry of a transcript, as `export` writes it. */
export type AgentStep =
  | {
      kind: 'model';
      text: string;
      /** The input of each call that it made, also of those past the limit. */
      calls: unknown[];
      latency_ms: number;
      input_tokens: number | null;
      output_tokens: number | null;
    }
  | { kind: 'search'; objective: string; latency_ms: number; urls: string[]; failure?: string };

/** What an agent did for one query. A rescore reads it in place of running the agent. */
export interface AgentRecord {
  transcript: AgentStep[];
  /** Empty if it gave none; null if it broke down. */
  answer: string | null;
  /** Why it broke down. */
  fault?: string;
  /** Time spent on models and searches, without our own queueing. For the user's own agent, wall time. */
  taskMs: number;
  /** From its first call to the end of its last. */
  wallMs: number;
  tokens: number | null;
  usd: number | null;
}

export interface AnswerDetail {
  /** The judge's reason for its grade. */
  answerReason?: string;
  agent?: AgentRecord;
}
