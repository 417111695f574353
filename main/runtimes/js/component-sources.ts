import type { SourcePlace } from '../../../shared/dashboard/components.ts';
import type { PlacedComponent, Site } from '../../../shared/probe/components.ts';
import type { StackFrame } from '../../../shared/timeline/log.ts';
import type { Call } from '../../base/call.ts';
import type { Sources } from '../components.ts';
import type { Runtime } from '../runtime.ts';
import { parseStack } from './stacks.ts';
import { isBundled } from './symbolicator.ts';

const SOURCE_TIMEOUT_MS = 8000;

function toPlace(frame: StackFrame | undefined, { editedSince }: Site): SourcePlace | undefined {
  if (!frame || frame.library) return undefined;
  const { file, line, column, mapped, stale } = frame;
  if (stale) return /^https?:/.test(file) ? { isStale: true } : { file, isStale: true };
  if (!mapped) return isBundled(frame) ? {} : undefined;
  return editedSince.includes(file) ? { file, isStale: true } : { file, line, column: column + 1 };
}

/** Where components come from, in one request to Metro. A place in a library is left out. */
export async function locateSources(
  runtime: Pick<Runtime, 'mapStack'>,
  components: PlacedComponent[],
  call: Call,
): Promise<Map<PlacedComponent, Sources>> {
  const sites = components.flatMap(({ usedAt, rendersAt }) => [usedAt ?? [], rendersAt ?? []].flat());
  const parsed = sites.flatMap((site) => parseStack(site.frame).frames.map((frame) => ({ site, frame })));
  const frames = parsed.map(({ frame }) => frame);
  const mapped = (await call.within(SOURCE_TIMEOUT_MS, runtime.mapStack(frames, call))) ?? frames;
  const places = new Map(parsed.map(({ site }, at) => [site, toPlace(mapped[at], site)]));
  return new Map(
    components.map((component) => {
      const { usedAt, rendersAt, file } = component;
      const renders = rendersAt && places.get(rendersAt);
      return [
        component,
        { usedAt: usedAt && places.get(usedAt), rendersAt: renders?.file || !file ? renders : { ...renders, file } },
      ];
    }),
  );
}
