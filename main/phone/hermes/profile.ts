import type { Profiler } from 'node:inspector';

/** Hermes takes about 100 samples a second. */
export const SAMPLE_INTERVAL_US = 10_000;

/** V8's profile as Hermes gives one: idle time is on `[root]`, scripts have no ids, and positions count from 1. */
export function asHermesProfile(profile: Profiler.Profile): Profiler.Profile {
  const [root] = profile.nodes;
  const isIdle = ({ callFrame }: Profiler.ProfileNode) => /^\((root|idle|program)\)$/.test(callFrame.functionName);
  const idle = new Set(profile.nodes.filter(isIdle).map(({ id }) => id));
  const nodes = profile.nodes.flatMap((node) => {
    if (node !== root && idle.has(node.id)) return [];
    const { functionName, url, lineNumber, columnNumber } = node.callFrame;
    const place =
      url.startsWith('file:') || url.startsWith('node:')
        ? { functionName: `[Native] ${functionName}`, url: '[native]', lineNumber: 0, columnNumber: 0 }
        : { functionName, url, lineNumber: lineNumber + 1, columnNumber: columnNumber + 1 };
    const callFrame = { ...place, ...(node === root && { functionName: '[root]', url: '[root]' }), scriptId: '0' };
    return [
      { id: node.id, callFrame, hitCount: node.hitCount, children: node.children?.filter((id) => !idle.has(id)) },
    ];
  });
  return { ...profile, nodes, samples: profile.samples?.map((id) => (idle.has(id) ? (root?.id ?? id) : id)) };
}
