import type { VNode } from 'preact';

/** Two intervals that do not overlap. */
const MARK = 'M9 5h6M1 11h6';

export const ICON = `data:image/svg+xml,${encodeURIComponent(
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-2 -2 20 20"><rect x="-2" y="-2" width="20" height="20" rx="4" fill="#17705a"/><path d="${MARK}" stroke="#fff" stroke-width="2.6" stroke-linecap="round"/></svg>`,
)}`;

export function Brand(): VNode {
  return (
    <span class="brand">
      <img src={ICON} width="20" height="20" alt="" />
      searchproof
    </span>
  );
}
