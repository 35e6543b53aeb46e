import { digest } from '../../../core/json.js';
import type { StageTrial } from '../../../engine/trial.js';
import type { ToolStep } from '../facts.js';
import type { Terms } from '../terms.js';
import { fetchTool } from './fetch.js';
import { searchTool } from './search.js';
import type { AgentTool, ToolResult } from './tool.js';

/** The one list of tools. */
export const TOOLS: readonly AgentTool[] = [searchTool, fetchTool];

export const toolsOf = ({ tools }: Terms): AgentTool[] => TOOLS.filter(({ name }) => tools.includes(name));

/** One finished call, with its entry in the transcript. */
export interface Use extends ToolResult {
  step: ToolStep;
}

/** A tool as an agent is handed it for one task. */
export interface HandedTool extends AgentTool {
  call(input: string): Promise<Use>;
}

/** Asking the same thing again is a new call; running the trial again replays them. */
export function handTools(trial: StageTrial, terms: Terms, { replay = false } = {}): HandedTool[] {
  return toolsOf(terms).map((tool) => {
    const asked: string[] = [];
    const call = async (input: string): Promise<Use> => {
      asked.push(input);
      const step = `${tool.name} ${digest(input, 16)} ${asked.filter((earlier) => earlier === input).length}`;
      const result = await tool.use({ trial, terms, input, step, replay });
      const { latencyMs: latency_ms, hits, failure } = result;
      const urls = hits.map(({ url }) => url);
      return { ...result, step: { kind: tool.name, objective: input, latency_ms, urls, failure: failure?.message } };
    };
    return { ...tool, call };
  });
}
