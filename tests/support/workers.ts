import { until } from './project.js';

/** Starts a worker in the user's folder for each list of arguments, and waits until all take tasks. */
export async function startWorkers(user, argumentLists, env = {}) {
  const workers = argumentLists.map((args) => user.start(['worker', ...args], { env }));
  await until(() => workers.every(({ output }) => output.stderr.includes('"event":"ready"')));
  return workers;
}

/** The lines that these workers have logged for one event, oldest first. */
export const logged = (workers, event) =>
  workers
    .flatMap(({ output }) => output.stderr.split('\n').slice(0, -1))
    .filter((line) => line.includes(`"event":"${event}"`))
    .map((line) => JSON.parse(line))
    .sort((a, b) => a.time.localeCompare(b.time));
