import { TRACE_EXTENSION, TRACE_PARAMETER, type Trace } from '../../shared/trace.ts';
import { download } from '../components/download.ts';
import type { Engine } from './context.tsx';
import { mergeEntries } from './store.ts';

function show({ store }: Engine, name: string, { title, createdAt, images, apps, entries, stills }: Trace): void {
  const failure = entries.findLast((entry) => entry.kind === 'call' && entry.status === 'failed' && entry.parent);
  store.setState({
    trace: { name, title, createdAt, images },
    apps,
    stills,
    entries: mergeEntries({}, entries),
    evicted: {},
    panel: 'live',
    selectedApp: undefined,
    selectedEntry: failure?.id,
    problem: undefined,
  });
}

/** A file that the developer dropped or chose. It is read in the page, so it needs no engine. */
export async function openTraceFile(engine: Engine, file: File): Promise<void> {
  const { parseTrace } = await import('../../shared/parse-trace.ts');
  show(engine, file.name, await parseTrace(file.name, file));
}

/** A file on the engine's disk. */
export async function openTracePath(engine: Engine, file: string): Promise<void> {
  show(engine, file.split(/[\\/]/).at(-1) ?? file, await engine.link.request('trace.read', { file }));
}

export function chooseTraceFile(): Promise<File | undefined> {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept: TRACE_EXTENSION });
  return new Promise((resolve) => {
    for (const event of ['change', 'cancel']) input.addEventListener(event, () => resolve(input.files?.[0]));
    input.click();
  });
}

export function closeTrace({ store, link }: Engine): void {
  const url = new URL(location.href);
  url.searchParams.delete(TRACE_PARAMETER);
  history.replaceState(null, '', url);
  store.setState({
    trace: undefined,
    entries: {},
    apps: [],
    stills: [],
    selectedApp: undefined,
    selectedEntry: undefined,
  });
  link.reconnect();
}

export async function exportTrace({ link }: Engine): Promise<void> {
  const trace = await link.request('trace.export', undefined);
  const stamp = new Date(trace.createdAt).toLocaleString('sv').replace(' ', '-').replaceAll(':', '');
  download(`trace-${stamp}${TRACE_EXTENSION}`, JSON.stringify(trace));
}
