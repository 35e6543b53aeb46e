import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../src/core/errors.js';
import type { Mark, Sitting } from '../../src/features/review/types.js';
import type { TurnReply } from '../../src/server/routes/review.js';
import { apiUrl } from '../address.js';
import { request } from '../api.js';

export interface Turns {
  turn?: TurnReply;
  error?: string;
  /** What the last step did, for the grader to see. */
  said: string;
  mark(mark: Mark, said: string): void;
  undo(): void;
}

/** A grader's way through one pile. */
export function useTurns(run: string, sitting: Sitting): Turns {
  const [state, setState] = useState<Pick<Turns, 'turn' | 'error' | 'said'>>({ said: '' });
  const busy = useRef(false);
  // A key pressed while a step is under way is dropped, since it would grade an item that nobody has seen.
  const step = async (url: string, body: object | undefined, said: string): Promise<void> => {
    if (busy.current) return;
    busy.current = true;
    try {
      setState({ turn: await request<TurnReply>(url, body), said });
    } catch (error) {
      setState(({ turn }) => ({ turn, error: messageOf(error), said: '' }));
    }
    busy.current = false;
  };
  useEffect(() => void step(apiUrl(run, 'review/next', { ...sitting }), undefined, ''), []);
  return {
    ...state,
    mark: (mark, said) => step(apiUrl(run, 'review/marks'), { ...sitting, mark }, said),
    undo: () => step(apiUrl(run, 'review/undo'), sitting, 'Your last mark was taken back.'),
  };
}
