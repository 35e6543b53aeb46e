import type { Provider } from '../provider.js';

export function savedReports(path: string): Provider {
  return { endpoint: path, price: null, mayCharge: false };
}
