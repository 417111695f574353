import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import type { JsContext } from '../../run/js-context.ts';

/** One of the package's own objects around one of CanvasKit's. */
export interface Wrapped<T> {
  ref: T;
}

export interface Deletable {
  delete(): void;
}

/** The little of CanvasKit that the phone calls itself. */
export interface CanvasKit {
  MakeSurface(width: number, height: number): Surface | null;
  ColorType: { RGBA_8888: object };
  AlphaType: { Unpremul: object };
  ColorSpace: { SRGB: object };
}

export interface Surface {
  getCanvas(): {
    clear(colour: number[]): void;
    scale(x: number, y: number): void;
    translate(x: number, y: number): void;
    drawPicture(picture: Deletable): void;
    readPixels(x: number, y: number, format: object): Uint8Array | null;
  };
  makeImageSnapshot(): Deletable;
  dispose(): void;
}

interface WebAssemblyApi {
  instantiate(bytes: Uint8Array, imports: object): Promise<object>;
}

export type Require = <Exports>(file: string) => Exports;

/**
 * Loads CommonJS files that import only each other. They run in the app's context, where its arrays pass their
 * `instanceof` checks, and where they can reach no more of the host than the app can.
 */
export function requireInApp(js: JsContext, folder: string, extraGlobals = {}): Require {
  const loaded = new Map<string, { exports: unknown }>();
  const print = (text: unknown) => js.log('I', 'RNSkia', String(text));
  // The bundle has yet to give the app these two.
  const globals = { console: { log: print, warn: print, error: print }, performance: { now: () => performance.now() } };

  function load(from: string, name: string): unknown {
    const file = [`${name}.js`, `${name}/index.js`].map((ending) => path.join(from, ending)).find(existsSync);
    if (!file?.startsWith(folder + path.sep)) throw new Error(`${path.basename(folder)} has no file ${name}.`);
    const known = loaded.get(file);
    if (known) return known.exports;
    const module = js.copy({ exports: {} });
    loaded.set(file, module);
    const scope = {
      ...globals,
      ...extraGlobals,
      module,
      exports: module.exports,
      require: load.bind(null, path.dirname(file)),
    };
    const code = vm.compileFunction(readFileSync(file, 'utf8'), Object.keys(scope), {
      filename: path.relative(path.dirname(folder), file),
      parsingContext: js.global,
    });
    Reflect.apply(code, undefined, Object.values(scope));
    return module.exports;
  }
  return <Exports>(file: string) => load(folder, file) as Exports;
}

/** Starts Skia's WebAssembly build, from the `canvaskit-wasm` package in this folder. */
export function startCanvasKit(js: JsContext, folder: string): Promise<CanvasKit> {
  const wasm = js.global.WebAssembly as WebAssemblyApi;
  // It takes the context for a web page, and fetches its binary as one would. Version 0.41 has no other way to be given it.
  const page = {
    fetch: () => js.promise(() => readFileSync(path.join(folder, 'bin/full/canvaskit.wasm'))),
    WebAssembly: Object.assign(Object.create(wasm) as object, {
      instantiateStreaming: async (bytes: Promise<Buffer>, imports: object) => wasm.instantiate(await bytes, imports),
    }),
  };
  return requireInApp(js, folder, page)<() => Promise<CanvasKit>>('bin/full/canvaskit')();
}
