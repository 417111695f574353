import { createRequire, Module } from 'node:module';
import { ignoring } from '../base/faults.ts';

/**
 * Electron's Linux build leaks glib symbols that crash sharp's native binary (electron/electron#46323).
 * sharp has no switch for its WebAssembly build, but falls back to it when the native one does not load.
 */
export function preferSharpWasm(): void {
  const require = createRequire(import.meta.url);
  for (const libc of ['linux', 'linuxmusl']) {
    let file: string;
    try {
      file = require.resolve(`@img/sharp-${libc}-${process.arch}/sharp.node`);
    } catch (error) {
      // What is not installed cannot be loaded.
      ignoring('MODULE_NOT_FOUND')(error);
      continue;
    }
    require.cache[file] = Object.assign(new Module(file), { loaded: true, exports: undefined });
  }
}
