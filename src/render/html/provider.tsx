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

/** Seven shapes against ten colours: seventy providers pass before a pairing comes again. */
const SHAPES: Point[][] = [
  ring(24, () => 4.8),
  ring(4, () => 6, 0.5),
  ring(4, () => 6),
  ring(3, () => 6.2).map(([x, y]) => [x, y + 1.2]),
  ring(12, (corner) => (corner % 3 === 2 ? 2.6 : 5.9), -0.5),
  ring(3, () => 6.2, 0.5).map(([x, y]) => [x, y - 1.2]),
  ring(10, (corner) => (corner % 2 ? 3 : 6.3)),
];

/** A provider is told apart by its shape as well as its colour. */
export interface Look {
  colour: string;
  outline: Point[];
}

export function useLooks(): (provider: string) => Look {
  const { palette } = useContext(Around);
  return (provider) => {
    const place = palette.includes(provider) ? palette.indexOf(provider) : palette.length;
    return { colour: `var(--p${place % COLOURS})`, outline: SHAPES[place % SHAPES.length] ?? [] };
  };
}

/** The provider's shape around the origin of an SVG. */
export function Shape({ provider }: { provider: string }): VNode {
  const { colour, outline } = useLooks()(provider);
  return <polygon fill={colour} points={outline.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join(' ')} />;
}

export function Provider({ name, label = name }: { name: string; label?: string }): VNode {
  return (
    <span class="provider">
      <svg viewBox="-7 -7 14 14" width="13" height="13" aria-hidden="true">
        <Shape provider={name} />
      </svg>
      <bdi>{label}</bdi>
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
