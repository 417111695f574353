import { createHash } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { send } from '../net/http.ts';
import type { LoadFailure } from './protocol.ts';

export interface Bundle {
  source: string;
  digest: string;
  version: { major: number; minor: number; patch: number; prerelease: null };
}

/** The native side must claim the bundle's own version, or React Native logs a mismatch. */
function versionOf(source: string): Bundle['version'] {
  const [, major, minor, patch] =
    /[. ]major = (\d+);\s+\w+[. ]minor = (\d+);\s+\w+[. ]patch = (\d+);/.exec(source) ??
    /major: (\d+),\s+minor: (\d+),\s+patch: (\d+),/.exec(source) ??
    [];
  return { major: Number(major), minor: Number(minor), patch: Number(patch), prerelease: null };
}

function describeFailure(status: number | undefined, body: string): LoadFailure {
  try {
    const { message, filename, originModulePath } = JSON.parse(body) as Partial<Record<string, string>>;
    return { message: stripVTControlCharacters(message ?? body), file: originModulePath ?? filename };
  } catch {
    return { message: `The dev server answered ${status} for the bundle: ${body.slice(0, 300)}` };
  }
}

export async function downloadBundle(url: string): Promise<Bundle | LoadFailure> {
  try {
    const response = await send(new URL(url), {});
    const source = await text(response);
    if (response.statusCode !== 200) return describeFailure(response.statusCode, source);
    return { source, digest: createHash('sha1').update(source).digest('hex'), version: versionOf(source) };
  } catch (error) {
    return { message: `The dev server stopped answering: ${(error as Error).message}` };
  }
}
