import type { SourcePlace } from '../../../shared/dashboard/components.ts';
import type { Sources } from '../../runtimes/components.ts';

export function placeText({ file, line, isStale }: SourcePlace): string {
  if (line) return `${file}:${line}`;
  return isStale ? `${file ?? 'source'} (line stale)` : (file ?? 'source unmapped');
}

/** Says why a line is missing. */
export function sourceNotes(sources: Iterable<Sources>, hasSites: boolean): string[] {
  const places = [...sources].flatMap(({ usedAt, rendersAt }) => [usedAt ?? [], rendersAt ?? []].flat());
  if (!hasSites) return ['note No source lines: React records them from React Native 0.80 (React 19.1) on.'];
  if (places.some(({ isStale }) => isStale))
    return [
      'note "line stale": the code changed after that element was made. reload_app, or mounting it again, gives the line.',
    ];
  return places.some(({ file }) => !file)
    ? ['note Metro did not map some positions to source; see get_bundle_status.']
    : [];
}
