import { useState } from 'preact/hooks';

/** The name stays out of the address, so that a shared link does not make a colleague grade as the sender. */
const GRADER = 'searchproof:grader';

/** Who grades in this browser; empty if nobody has said. */
export function useGrader(): [name: string, rename: (to: string) => void] {
  const [grader, setGrader] = useState(() => localStorage.getItem(GRADER) ?? '');
  const rename = (to: string): void => {
    localStorage.setItem(GRADER, to);
    setGrader(to);
  };
  return [grader, rename];
}
