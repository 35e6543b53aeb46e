import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { Around } from './surroundings.js';

type Point = [x: number, y: number];

const COLOURS = 10;

function ring(corners: number, radius: (corner: number) => number, turn = 0): Point[] {
  return Array.from({ length: corners }, (_, corner) => {
    const angle = ((corner + turn) / corners) * 2 * Math.PI;
    return [radius(corner) * Math.sin(angle), -radius(corner) * Math.cos(angle)];
  });
}

const OUTLINES: Point[][] = [
  ring(24, () => 4.8),
  ring(4, () => 6, 0.5),
  ring(4, () => 6),
  ring(3, () => 6.2).map(([x, y]) => [x, y + 1.2]),
  ring(12, (corner) => (corner % 3 === 2 ? 2.6 : 5.9), -0.5),
  ring(3, () => 6.2, 0.5).map(([x, y]) => [x, y - 1.2]),
  ring(10, (corner) => (corner % 2 ? 3 : 6.3)),
];

/** A hole runs the other way round than its outline, and so stays unfilled. */
function hole(outline: Point[], move: (point: Point) => Point): Point[] {
  return outline.map(([x, y]) => move([x * 0.62, y * 0.62])).reverse();
}

/** Each outline solid, hollow, hollow on the left and hollow at the top: 28 marks that differ also in black and white. */
const SHAPES: Point[][][] = [
  ...OUTLINES.map((outline) => [outline]),
  ...OUTLINES.map((outline) => [outline, hole(outline, (point) => point)]),
  ...OUTLINES.map((outline) => [outline, hole(outline, ([x, y]) => [Math.min(0, x), y])]),
  ...OUTLINES.map((outline) => [outline, hole(outline, ([x, y]) => [x, Math.min(0, y)])]),
];
/** After this many places, a shape meets the same colour again. */
const LOOKS = 140;
const DASHES = [undefined, '6 3', '1.5 3', '8 3 1.5 3'];

/** A provider is told apart by its shape as well as its colour, and its line by its dashes. */
export interface Look {
  colour: string;
  rings: Point[][];
  dashes: string | undefined;
}

/** The store's palette, unless it would give two of these providers one look. */
export function paletteFor(names: string[], palette: string[]): string[] {
  const looks = new Set(names.map((name) => palette.indexOf(name) % LOOKS));
  return looks.size === names.length ? palette : [...new Set([...names, ...palette])];
}

export function useLooks(): (provider: string) => Look {
  const { palette } = useContext(Around);
  return (provider) => {
    const place = palette.includes(provider) ? palette.indexOf(provider) : palette.length;
    return {
      colour: `var(--p${place % COLOURS})`,
      rings: SHAPES[place % SHAPES.length] ?? [],
      dashes: DASHES[Math.floor(place / COLOURS) % DASHES.length],
    };
  };
}

/** The provider's shape around the origin of an SVG. */
export function Shape({ provider }: { provider: string }): VNode {
  const { colour, rings } = useLooks()(provider);
  const paths = rings.map((points) => `M${points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join(' ')}Z`);
  return <path fill={colour} d={paths.join('')} />;
}

/** With `whole`, a long name is not cut. */
export function Provider({ name, label = name, whole }: { name: string; label?: string; whole?: boolean }): VNode {
  const { short } = useContext(Around);
  const shown = (!whole && short?.get(label)) || label;
  return (
    <span class="provider">
      <svg viewBox="-7 -7 14 14" width="13" height="13" aria-hidden="true">
        <Shape provider={name} />
      </svg>
      <bdi title={shown === name ? undefined : name}>{shown}</bdi>
    </span>
  );
}

export function Legend({ names }: { names: string[] }): VNode {
  return (
    <ul class="legend">
      {names.map((name) => (
        <li key={name}>
          <Provider name={name} />
        </li>
      ))}
    </ul>
  );
}

/** So many providers' columns fit side by side on paper. A table with more is drawn in parts. */
export const SIDE_BY_SIDE = 6;

/** A column heading for each provider. */
export function ProviderColumns({ names }: { names: readonly string[] }): VNode {
  return (
    <>
      {names.map((name) => (
        <th key={name} scope="col">
          <Provider name={name} />
        </th>
      ))}
    </>
  );
}
