import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { TrialFilter } from '../../report/filter.js';

/** What differs between the file and the app. */
export interface Surroundings {
  /** Providers' names. A name's place gives its colour and shape. */
  palette: string[];
  /** Where plots are drawn. By default, the browser's. */
  document?: Document;
  /** The address of some trials. A file has none. */
  linkTo?: (filter: TrialFilter) => string;
}

export const Around = createContext<Surroundings>({ palette: [] });

/** A figure, linked to the trials behind it where there is an explorer. */
export function Behind({ trials, children }: { trials: TrialFilter | undefined; children: ComponentChildren }): VNode {
  const { linkTo } = useContext(Around);
  if (!linkTo || !trials) return <span>{children}</span>;
  return (
    <a class="figure" href={linkTo(trials)}>
      {children}
    </a>
  );
}

/** Narrows the links of the figures inside to these trials, or with null takes the links away. */
export function Within({ trials, children }: { trials: TrialFilter | null; children: ComponentChildren }): VNode {
  const around = useContext(Around);
  const { linkTo: wider } = around;
  const linkTo = wider && trials ? (filter: TrialFilter): string => wider({ ...trials, ...filter }) : undefined;
  return <Around.Provider value={{ ...around, linkTo }}>{children}</Around.Provider>;
}
