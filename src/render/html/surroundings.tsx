import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Link } from '../links.js';

/** What differs between the file and the app. */
export interface Surroundings {
  /** Providers' names. A name's place gives its colour and shape. */
  palette: string[];
  /** What stands for each name in a table or a legend. */
  short?: Map<string, string>;
  /** Where plots are drawn. By default, the browser's. */
  document?: Document;
  /** The address of some trials. A file has none. */
  linkTo?: (link: Link) => string;
}

export const Around = createContext<Surroundings>({ palette: [] });

/** A figure, linked to the trials behind it where there is an explorer. */
export function Behind({ trials, children }: { trials: Link | undefined; children: ComponentChildren }): VNode {
  const { linkTo } = useContext(Around);
  if (!linkTo || !trials) return <span>{children}</span>;
  return (
    <a class="figure" href={linkTo(trials)} title={`Opens ${trials.opens}`}>
      {children}
    </a>
  );
}
