import type { VNode } from 'preact';
import { count, duration, shorten } from '../../src/core/words.js';
import type { ExchangeSummary } from '../../src/store/explore.js';
import { hereAsBack, pageUrl } from '../address.js';

/** A step's name without the hash that tells its calls apart. */
const nameOf = ({ step }: ExchangeSummary): string => shorten(step.replace(/\W?\b[\da-f]{12,}\b/g, ''), 60);

interface LinksProps {
  run: string;
  exchanges: ExchangeSummary[];
  about?: string;
}

export function ExchangeLinks({ run, exchanges, about = '' }: LinksProps): VNode | null {
  const [first, second] = exchanges;
  if (!first) return null;
  if (!second)
    return (
      <a class="only-call" href={pageUrl(run, `exchanges/${first.id}`, hereAsBack())}>
        Raw exchange{about}
      </a>
    );
  return (
    <details>
      <summary>
        {count(exchanges.length, 'raw exchange')}
        {about}
      </summary>
      <ul class="calls">
        {exchanges.map((exchange) => (
          <li key={exchange.id}>
            <a href={pageUrl(run, `exchanges/${exchange.id}`, hereAsBack())}>
              {nameOf(exchange) || exchange.purpose}
              {exchange.number > 1 && `, attempt ${exchange.number}`}
            </a>
            <small>
              {exchange.outcome === 'again' ? 'failed, retried' : exchange.outcome} · {duration(exchange.latencyMs)}
            </small>
          </li>
        ))}
      </ul>
    </details>
  );
}
