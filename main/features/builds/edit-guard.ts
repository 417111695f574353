import type { StackFrame } from '../../../shared/timeline/log.ts';
import { Call } from '../../base/call.ts';
import type { Probe } from '../../runtimes/js/probe.ts';
import { isBundled, isLibraryFile, type EditGuard, type Symbolicator } from '../../runtimes/js/symbolicator.ts';
import { moduleAt } from './bundle-layout.ts';
import type { Run } from './run.ts';
import type { ServedBundle } from './served-bundle.ts';

const TEACH_TIMEOUT_MS = 10_000;

/** A hot module is a bundle of one file. */
const isHot = ({ file }: StackFrame) => file.includes('shallow=true');
/** Stacks write `//&` for the `?`. */
const pathOf = (url = '') => /^https?:\/\/[^/]+(.*?\.bundle)/.exec(url)?.[1];

/** An edit shifts every later line of the bundle. A frame in a file that is unchanged moves with it; any other is stale. */
export function guardEdits(run: Run, served: ServedBundle, symbolicator: Symbolicator): EditGuard {
  return {
    async relocate(frames, call) {
      const lastSave = await served.awaitSave(run, symbolicator, call);
      const needsMoving = (frame: StackFrame) => isBundled(frame) && !isHot(frame);
      if ((!run.isEdited(lastSave) && !run.isCutOff) || !frames.some(needsMoving)) return frames;
      const loaded = await call.race(run.layout);
      const { layout: today } = loaded && !run.isFailing ? await served.read(run, symbolicator, call) : {};
      return frames.map((frame) => {
        if (!needsMoving(frame)) return frame;
        const was = loaded && pathOf(frame.file) === pathOf(run.url) ? moduleAt(loaded, frame.line) : undefined;
        if (!was) return { ...frame, stale: true };
        const now = today?.get(was.file);
        if (now?.hash === was.hash) return { ...frame, line: frame.line + now.firstLine - was.firstLine };
        return { ...frame, file: symbolicator.shorten(was.file), library: isLibraryFile(was.file), stale: true };
      });
    },
    isStale: (frame, file) =>
      isHot(frame) &&
      !isLibraryFile(file) &&
      !run
        .updatesAfter(run.savedAt(file))
        .some(
          ({ files, outcome }) =>
            (files.includes(file) || !files.length) && (outcome === 'applying' || outcome === 'applied'),
        ),
  };
}

/** Tells the probe which lines of its bundle are the project's own. */
export async function teachOwnLines(run: Run, probe: Probe): Promise<void> {
  const own = [...((await run.layout)?.values() ?? [])].filter(({ file }) => run.files.has(file));
  const bundlePath = pathOf(run.url);
  using call = new Call(TEACH_TIMEOUT_MS, probe.signal);
  if (bundlePath && own.length)
    await probe.call(
      'setOwnLines',
      [{ bundlePath, ranges: own.map(({ firstLine, lastLine }) => [firstLine, lastLine]) }],
      call,
    );
}
