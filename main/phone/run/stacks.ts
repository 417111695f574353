const MAX_FRAMES = 100;

/** Its `stack` is the frames themselves, which V8 gives only to the hook that formats them. */
class FrameRequest extends Error {}

export const isAppFrame = (frame: NodeJS.CallSite): boolean => !/^(file|node):/.test(frame.getFileName() ?? '');

/** React Native parses stacks as Hermes prints them. */
function formatStackAsHermes(error: Error, frames: NodeJS.CallSite[]): string {
  const isHostError = error instanceof Error;
  const shown = isHostError ? frames : frames.filter(isAppFrame);
  const place = (frame: NodeJS.CallSite) =>
    frame.getLineNumber()
      ? `${frame.getScriptNameOrSourceURL() ?? ''}:${frame.getLineNumber()}:${frame.getColumnNumber()}`
      : 'native';
  const lines = shown.map((frame) => `    at ${frame.getFunctionName() ?? 'anonymous'} (${place(frame)})`);
  return [Error.prototype.toString.call(error), ...lines].join('\n');
}

/** The hook goes on the host realm, because React clears the app's own. */
export function installStackHook(): void {
  Error.stackTraceLimit = MAX_FRAMES;
  Error.prepareStackTrace = (error, frames) =>
    error instanceof FrameRequest ? frames : formatStackAsHermes(error, frames);
}

export const currentFrames = (): NodeJS.CallSite[] => new FrameRequest().stack as unknown as NodeJS.CallSite[];
