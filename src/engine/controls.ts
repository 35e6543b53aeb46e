import { Pending, type PendingCause } from '../core/errors.js';
import type { Warning } from '../core/run.js';
import type { Forecast, Plan } from './plan.js';

export interface Progress {
  /** `total` counts the trials that this command has to do. */
  providers: { name: string; done: number; errors: number; total: number }[];
  spentUsd: number;
}

/** How a caller follows and steers a command that makes calls. */
export interface Controls {
  /**
   * Sees the plan before anything is spent or stored, and gives whether to go ahead. By default only a free plan does.
   * It is asked again, with the plan's `forecast`, if an agent's first tasks cost far more than planned.
   */
  approve?: (plan: Plan) => boolean | Promise<boolean>;
  /** Called after every trial, with the same object updated. */
  onProgress?: (progress: Progress) => void;
  /** Called after an agent's first tasks. */
  onForecast?: (forecast: Forecast) => void;
  onWarning?: (warning: Warning) => void;
  /** Stops the work. What is done is stored, and the rest stays pending. */
  signal?: AbortSignal;
}

/** Whether a plan may be carried out. Where nobody is asked, only one that costs nothing may. */
export async function isApproved(plan: Plan, { approve }: Controls): Promise<boolean> {
  return (await approve?.(plan)) ?? !plan.paid;
}

/** Why work was left for later. */
export interface Hold {
  reason: PendingCause;
  message: string;
}

export function holdOf(error: unknown): Hold {
  if (error instanceof Pending) return { reason: error.reason, message: error.message };
  throw error;
}
