import type { Call } from '../../../base/call.ts';
import { parseStack } from '../../../runtimes/js/stacks.ts';
import type { Runtime } from '../../../runtimes/runtime.ts';

export interface SourcePlace {
  place: string;
  isLibrary: boolean;
}

/** Where each element was made, from its creation stack, in one question to Metro. Undefined where that is not known. */
export async function sourcePlacesOf(
  stacks: (string | undefined)[],
  runtime: Runtime,
  call: Call,
): Promise<(SourcePlace | undefined)[]> {
  const frames = stacks.map((stack) => parseStack(stack ?? '').frames[0]);
  const mapped = await runtime.mapStack(
    frames.filter((frame) => frame !== undefined),
    call,
  );
  return frames.map((frame) => {
    const source = frame && mapped.shift();
    return source?.mapped ? { place: `${source.file}:${source.line}`, isLibrary: source.library === true } : undefined;
  });
}
