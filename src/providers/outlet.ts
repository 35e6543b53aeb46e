import type { HttpClient } from '../http/client.js';

/** How a provider sends one request. */
export interface Outlet {
  http: HttpClient;
  timeoutMs: number;
  signal: AbortSignal;
}
