/**
 * The label that more than half of the panel gave; null if there is none. A judge that gave no label
 * votes for nothing. On a `scale`, worst first, it is the highest step that more than half gave or
 * exceeded, provided that the missing votes could not have changed it.
 */
export function majority<Label>(votes: readonly (Label | null)[], scale?: readonly Label[]): Label | null {
  const most = (test: (vote: Label | null) => boolean): boolean => votes.filter(test).length > votes.length / 2;
  if (!scale) return votes.find((label) => label !== null && most((vote) => vote === label)) ?? null;
  const median = (missing: number): Label | undefined =>
    scale.findLast((_, step) => most((vote) => (vote === null ? missing : scale.indexOf(vote)) >= step));
  return median(-1) === median(scale.length) ? (median(-1) ?? null) : null;
}
