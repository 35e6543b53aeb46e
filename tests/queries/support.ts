import { loadQuerySet } from '../../src/queries/load.js';
import { project } from '../support/project.js';

export const fileWith = (content, name = 'set.txt') => project({ [name]: content }).path(name);

export const load = (content, name, map) => loadQuerySet(fileWith(content, name), { map });

export const rowsOf = async (content, name, map) => (await load(content, name, map)).set.queries;

export const said = ({ warnings }) => warnings.map(({ message }) => message).join('\n');

/** The problems for which a file is refused. */
export const problemsOf = (content, name, map) =>
  load(content, name, map).then(
    () => [],
    (error) => error.problems ?? Promise.reject(error),
  );
