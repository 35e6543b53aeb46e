import type { Offer } from './frontier.js';

interface Box {
  left: number;
  right: number;
  y: number;
}

export interface Placing {
  dx: number;
  dy: number;
  textAnchor: 'start' | 'end';
}

const LETTER = 6.4;
const LINE = 13;
const GAP = 10;

const meet = (a: Box, b: Box): boolean => a.left < b.right && b.left < a.right && Math.abs(a.y - b.y) < LINE;

/** Puts each name beside its point, in pixels, where it covers no other. If one has no room, there are none: a legend is clearer. */
export function placeLabels(points: Offer[], width: number): Placing[] {
  // A name that sits just above or below another point would be taken for that point's.
  const taken: Box[] = points.flatMap(({ x, y }) => [-8, 8].map((dy) => ({ left: x - 6, right: x + 6, y: y + dy })));
  const placings = points.flatMap(({ name, x, y }): Placing | [] => {
    const length = name.length * LETTER;
    for (const dy of [-8, 9]) {
      for (const dx of [GAP, -GAP]) {
        const left = dx > 0 ? x + dx : x + dx - length;
        const box = { left, right: left + length, y: y + dy };
        if (box.left < 0 || box.right > width || taken.some((other) => meet(box, other))) continue;
        taken.push(box);
        return { dx, dy, textAnchor: dx > 0 ? 'start' : 'end' };
      }
    }
    return [];
  });
  return placings.length === points.length ? placings : [];
}
