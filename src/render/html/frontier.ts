/** A provider's quality (`y`) at its cost or time (`x`). */
export interface Offer {
  name: string;
  x: number;
  y: number;
}

/** Those that no other matches on both counts and betters on one, cheapest first. */
export function frontierOf<T extends Offer>(offers: T[]): T[] {
  const outdone = ({ x, y }: Offer): boolean =>
    offers.some((other) => other.x <= x && other.y >= y && (other.x < x || other.y > y));
  return offers.filter((offer) => !outdone(offer)).sort((a, b) => a.x - b.x);
}
