import type { VNode } from 'preact';
import { count, dollars, duration } from '../../src/core/words.js';
import { Provider } from '../../src/render/html/provider.js';
import type { ExchangeReply } from '../../src/server/routes/exchanges.js';
import { apiUrl, backUrl, type Place } from '../address.js';
import { useLoading } from '../api.js';
import { useTitle } from '../hooks.js';
import { Download } from '../parts/download.js';
import { Loaded } from '../parts/states.js';
import { indented } from '../query/indent.js';

function Message({ line, headers = {}, body }: { line: string; headers?: object; body?: string | null }): VNode {
  return (
    <>
      <pre>
        <strong>{line}</strong>
        <span class="quiet">{Object.entries(headers).map(([name, value]) => `\n${name}: ${value}`)}</span>
      </pre>
      {body && <pre>{indented(body)}</pre>}
    </>
  );
}

export function ExchangePage(place: Place): VNode {
  const { run, item } = place;
  useTitle('Raw exchange');
  return (
    <Loaded from={useLoading<ExchangeReply>(apiUrl(run, `exchanges/${item}`))}>
      {({ request, reply, fault, ...about }) => (
        <>
          <div class="row title">
            <a href={backUrl(place, { id: about.queryId })}>← Query {about.queryId}</a>
          </div>
          <h1>Raw exchange</h1>
          <p class="row title">
            {about.provider && <Provider name={about.provider} />}
            <span class="quiet">
              {about.purpose}, attempt {about.number} · {about.outcome} ·{' '}
              {new Date(about.startedAt).toISOString().slice(0, 19).replace('T', ' ')} UTC · {duration(about.latencyMs)}{' '}
              · cost {dollars(about.costUsd)}
            </span>
          </p>
          <div class="figures exchange">
            <section>
              <h2>Sent</h2>
              <Message line={`${request.method} ${request.url}`} headers={request.headers} body={request.body} />
              <p class="note">Keys were taken out before this was stored.</p>
            </section>
            <section>
              <h2>Received</h2>
              {fault && <p class="notice bad">No whole reply arrived: {fault.message}</p>}
              {reply && (
                <>
                  {reply.redirects?.map((url) => (
                    <p key={url} class="note">
                      Redirected to {url}
                    </p>
                  ))}
                  <Message line={String(reply.status)} headers={reply.headers} body={reply.text} />
                  <div class="note">
                    {reply.text === null ? 'The body is not text. ' : reply.cut && 'Only the start is shown. '}
                    <Download url={apiUrl(run, `exchanges/${item}/body`)}>
                      Download the body ({count(reply.bytes, 'byte')})
                    </Download>
                  </div>
                </>
              )}
            </section>
          </div>
        </>
      )}
    </Loaded>
  );
}
