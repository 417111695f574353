import vm from 'node:vm';

/** Code that Hermes's compiler refuses. */
export class CompileFailure extends Error {
  constructor(reason: string) {
    super(`Compiling JS failed: ${reason}, sourceURL: `);
  }
}

/**
 * Hermes's CDP parser turns a character above U+FFFF into two surrogates, each encoded by itself, and its compiler
 * refuses those wherever they stand. The position is a line and a byte, both from 1.
 */
export function surrogateProblem(source: string): string | undefined {
  const at = source.search(/[\ud800-\udfff]/);
  if (at < 0) return undefined;
  const lines = source.slice(0, at).split('\n');
  const position = `${lines.length}:${Buffer.byteLength(lines.at(-1) ?? '') + 1}`;
  return `${position}:Invalid UTF-8 code point 0x${source.charCodeAt(at).toString(16)}`;
}

/** A debugger's code. It has no URL but the one that a `//# sourceURL` comment gives it. */
export function compile(source: string): vm.Script {
  const problem = surrogateProblem(source);
  if (problem) throw new CompileFailure(problem);
  try {
    return new vm.Script(source, { filename: '' });
  } catch (error) {
    throw new CompileFailure((error as Error).message);
  }
}
