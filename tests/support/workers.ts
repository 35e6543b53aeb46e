import { until } from './project.js';

/** Starts a worker in the user's folder for each list of arguments, and waits until all take tasks. */
export async function startWorkers(user, argumentLists, env = {}) {
  const workers = argumentLists.map((args) => user.start(['worker', ...args], { env }));
  await until(() => workers.every(({ output }) => output.stderr.includes('"event":"ready"')));
  return workers;
}
