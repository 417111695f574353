import { FlaskConical, RotateCw, X } from 'lucide-react';
import { useState } from 'react';
import { toCurl } from '../../../shared/network/curl.ts';
import type { MockSpec } from '../../../shared/network/mock.ts';
import { CopyButton } from '../../components/copy-button.tsx';
import { formatBytes, formatDuration, formatPreciseTime } from '../../components/format.ts';
import { IconButton } from '../../components/icon-button.tsx';
import { NoteButton } from '../../components/note-button.tsx';
import { Facts, Section } from '../../components/section.tsx';
import { Tabs, type Tab } from '../../components/tabs.tsx';
import { useEngine, useEngineState } from '../../engine/context.tsx';
import { useRequest } from '../../engine/use-request.ts';
import { BodyView } from './body-view.tsx';
import { MockEditor } from './mock-editor.tsx';
import { Problem } from '../../components/form.tsx';
import { Status, type Request } from './parts.tsx';
import { useAttempt } from '../../engine/use-attempt.ts';

/** What leaves the page is fetched again, since the vault may have learned a secret in it after it came. A trace is final. */
export function useExportable(): (requests: Request[]) => Promise<Request[]> {
  const { link, store } = useEngine();
  return async (requests) =>
    store.getState().trace ? requests : link.request('network.read', { ids: requests.map(({ id }) => id) });
}

function toMock({ url, method, operation, status = 200, responseBody: body }: Request): MockSpec {
  const path = url.replace(/^\w+:\/\/[^/]*|[?#].*$/g, '');
  const headers = body?.contentType ? { 'content-type': body.contentType } : undefined;
  // As a glob it ends where the path does, so that /orders leaves /orders/7 alone.
  return {
    url: `*${path}`,
    method,
    operation: operation?.split(',')[0],
    status,
    headers,
    body: body?.truncated ? '' : body?.text,
  };
}

function Source({ id }: { id: string }) {
  const { data: stack, error } = useRequest('network.stack', { id });
  const own = stack?.filter(({ mapped, library }) => mapped && !library);
  if (!own?.length)
    return (
      <p className="padded muted">
        {error ?? (own ? "No line of the app's own code is known for this request." : 'Mapping…')}
      </p>
    );
  return (
    <div className="padded mono">
      <Facts items={own.map(({ name, file, line }) => [name, `${file}:${line}`])} />
    </div>
  );
}

function Frames({ request: { frames = [], frameCount = 0 } }: { request: Request }) {
  return (
    <Section title={frames.length < frameCount ? `Newest ${frames.length} of ${frameCount}` : 'Frames'}>
      <div className="mono">
        <Facts
          items={frames.map(({ sent, atMs, text, bytes = 0 }) => [
            `${sent ? '↑ sent' : '↓ got'} ${formatDuration(atMs)}`,
            text ?? `binary, ${formatBytes(bytes)}`,
          ])}
        />
      </div>
    </Section>
  );
}

function Headers({ request }: { request: Request }) {
  const {
    url,
    time,
    waitMs,
    durationMs,
    redirects,
    finalUrl,
    mockedBy,
    condition,
    sentBy,
    requestHeaders,
    responseHeaders,
  } = request;
  const hops = redirects?.map((hop): [string, string] => [`${hop.status} to`, hop.url]) ?? [
    ['Redirected to', finalUrl] as [string, string | undefined],
  ];
  return (
    <>
      <Section title="General">
        <Facts
          items={[
            ['URL', url],
            ...hops,
            ['Started', formatPreciseTime(time)],
            ['Waiting', waitMs === undefined ? undefined : formatDuration(waitMs)],
            ['Total', durationMs === undefined ? undefined : formatDuration(durationMs)],
            ['Mocked by', mockedBy],
            ['Simulated', condition],
            ['Sent by call', sentBy],
          ]}
        />
      </Section>
      <Section title="Request headers">
        <div className="mono">
          <Facts items={Object.entries(requestHeaders)} />
        </div>
      </Section>
      {responseHeaders && (
        <Section title="Response headers">
          <div className="mono">
            <Facts items={Object.entries(responseHeaders)} />
          </div>
        </Section>
      )}
    </>
  );
}

export function RequestDetails({ request, onClose }: { request: Request; onClose: () => void }) {
  const { id, method, url, app, error, mockNote, state } = request;
  const isLive = useEngineState(({ trace }) => !trace);
  const [isMocking, setMocking] = useState(false);
  const { problem, attempt, callTool } = useAttempt();
  const exportable = useExportable();
  const isHttp = method !== 'WS';
  const bodies: Tab[] = [
    {
      title: 'Response',
      content: (
        <BodyView
          body={request.responseBody}
          absent={state === 'pending' ? 'Waiting for the response.' : 'No response body was recorded.'}
        />
      ),
    },
    { title: 'Request', content: <BodyView body={request.requestBody} absent="The request has no body." /> },
  ];
  const tabs: Tab[] = [
    ...(isHttp ? bodies : [{ title: 'Frames', count: request.frameCount, content: <Frames request={request} /> }]),
    { title: 'Headers', content: <Headers request={request} /> },
    ...(isLive ? [{ title: 'Source', content: <Source key={id} id={id} /> }] : []),
  ];
  return (
    <aside className="pane" aria-label="Request details">
      <div className="toolbar">
        <Status request={request} />
        <span className="grow mono request-title" title={url}>
          {method} {url}
        </span>
        <NoteButton subject={{ kind: 'request', id }} />
        <IconButton icon={X} label="Close details" onClick={onClose} />
      </div>
      {isHttp && (
        <div className="toolbar">
          <CopyButton
            showLabel
            label="Copy as cURL"
            text={async () => (await exportable([request])).map(toCurl).join('')}
          />
          {isLive && app && (
            <>
              <button
                type="button"
                className="button"
                onClick={() => attempt(() => callTool('network_replay', { requestId: id }))}
              >
                <RotateCw size={14} aria-hidden /> Replay
              </button>
              <button type="button" className="button" onClick={() => setMocking(true)}>
                <FlaskConical size={14} aria-hidden /> Mock this
              </button>
            </>
          )}
        </div>
      )}
      <Problem text={problem ?? error ?? mockNote} />
      <Tabs label="Parts of the request" tabs={tabs} />
      {isMocking && app && <MockEditor app={app} spec={toMock(request)} onClose={() => setMocking(false)} />}
    </aside>
  );
}
