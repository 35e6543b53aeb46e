import type { Provider } from './provider.js';

export function savedResults(path: string): Provider {
  return { endpoint: path, price: null, mayCharge: false };
}
