import { summarizeCall } from '../../../shared/phrases.ts';
import type { NoteSubject } from '../../../shared/dashboard/live.ts';
import type { Entry } from '../../../shared/timeline/entry.ts';
import { isTransient } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import { locateSources } from '../../runtimes/js/component-sources.ts';
import { placeText } from '../components/sources.ts';
import type { Call } from '../../base/call.ts';
import { cut, quote } from '../../base/text.ts';
import { ownFrame } from '../../timeline/logs.ts';
import type { Services } from './services.ts';
import { mappedStack } from '../../runtimes/mapped-stack.ts';

const MAX_QUOTED_CHARS = 200;

async function sourceOfEntry(
  entry: Entry<'log' | 'request'>,
  { runtimes }: Services,
  call: Call,
): Promise<string | undefined> {
  const frame = ownFrame(await mappedStack(entry, runtimes, call));
  return frame && `${frame.file}:${frame.line}`;
}

async function sourceOfElement(ref: string, { apps }: Services, call: Call): Promise<string | undefined> {
  const { app, key } = apps.refs.lookup(ref);
  const answer = await app.need('debugger').ask('inspectComponent', [{ key }, {}], call);
  const sources =
    'found' in answer ? (await locateSources(app.needRuntime(), [answer.found], call)).get(answer.found) : undefined;
  const place = sources?.usedAt ?? sources?.rendersAt;
  return place?.file && placeText(place);
}

/** What a note points at, on one line: an id that the agent's tools take, and the source line where it is known. */
export async function describeSubject(subject: NoteSubject, services: Services, call: Call): Promise<string> {
  const shown = (text: string) => quote(cut(services.vault.redact(text), MAX_QUOTED_CHARS));
  async function line(parts: unknown[], finding?: Promise<string | undefined>) {
    // The note matters more than its source line, which a reloaded or frozen app cannot give.
    const source = await finding?.catch(ignoring(isTransient, 'stale_ref', 'no_runtime', 'unsupported', 'yielded'));
    return [...parts, source && `at ${source}`].filter(Boolean).join(' ').replace(/\s+/g, ' ');
  }
  if (subject.kind === 'element') {
    const { ref, label, component, app, source } = subject;
    return line(
      ['element', ref, shown(label), component && `<${component}>`, `in ${app}`],
      ref && !source ? sourceOfElement(ref, services, call) : Promise.resolve(source),
    );
  }
  const entry = services.timeline.get(subject.kind, subject.id);
  if (entry?.kind === 'log')
    return line(['log', entry.id, entry.level, shown(entry.message)], sourceOfEntry(entry, services, call));
  if (entry?.kind === 'request')
    return line(
      ['request', entry.id, entry.method, shown(entry.url), entry.status ?? entry.state],
      sourceOfEntry(entry, services, call),
    );
  if (entry?.kind === 'call') return line([`the call ${entry.tool}:`, summarizeCall(entry)]);
  return `${subject.kind} ${subject.id}, which is no longer kept`;
}
