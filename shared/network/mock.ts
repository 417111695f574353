export interface MockSpec {
  /** A substring, a glob with `*`, or a `/regular expression/`. */
  url?: string;
  method?: string;
  /** A GraphQL operation's name. */
  operation?: string;
  mode?: 'replace' | 'tamper';
  times?: number;
  delayMs?: number;
  status?: number;
  headers?: Record<string, string>;
  body?: string;
  networkError?: string;
  set?: Record<string, unknown>;
  remove?: string[];
  bodyReplace?: string;
}

export interface MockRule {
  id: string;
  spec: MockSpec;
  enabled: boolean;
  hits: number;
  /** The name of the caller that made it. */
  author: string;
}

export interface NetworkCondition {
  mode: 'offline' | 'slow';
  latencyMs: number;
}

/** Everything that alters one device's traffic. The first rule that matches a request wins. */
export interface DeviceMocks {
  rules: MockRule[];
  condition?: NetworkCondition;
  /** Fails every write that no rule answers. A sweep sets it. */
  blocksWrites?: boolean;
}

export const isSpent = ({ spec, hits }: MockRule): boolean => spec.times !== undefined && hits >= spec.times;
export const isActive = (rule: MockRule): boolean => rule.enabled && !isSpent(rule);

/** Whether a rule keeps its requests from the server. The others only delay them, or change the real answer. */
export const stopsRequests = ({ mode, networkError }: MockSpec): boolean =>
  mode !== 'tamper' || networkError !== undefined;

/** The ids of the mocks that a request used, once for each hit. */
export const mocksOf = ({ mockedBy, alsoMockedBy = [] }: { mockedBy?: string; alsoMockedBy?: string[] }): string[] =>
  mockedBy ? [mockedBy, ...alsoMockedBy] : [];

export const describeTarget = ({ method, url, operation }: MockSpec): string =>
  [method, url, operation && `operation ${operation}`].filter(Boolean).join(' ');

export function describeEffect(spec: MockSpec): string {
  const changes =
    spec.mode === 'tamper'
      ? [
          spec.status && `status ${spec.status}`,
          spec.bodyReplace !== undefined && 'new body',
          spec.set && `set ${Object.keys(spec.set).join(', ')}`,
          spec.remove && `remove ${spec.remove.join(', ')}`,
          spec.headers && `headers ${Object.keys(spec.headers).join(', ')}`,
        ].filter(Boolean)
      : undefined;
  const real = changes?.length ? `real answer with ${changes.join('; ')}` : 'real answer';
  const answer = spec.networkError !== undefined ? 'network error' : changes ? real : String(spec.status ?? 200);
  return spec.delayMs ? `${answer} after ${spec.delayMs} ms` : answer;
}

export const describeCondition = ({ mode, latencyMs }: NetworkCondition): string =>
  mode === 'slow' ? `slow (+${latencyMs} ms)` : mode;
