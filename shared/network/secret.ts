/** `developer` and `environment` secrets have a name that a person chose. */
export type SecretSource = 'developer' | 'environment' | 'typed' | 'captured' | 'found';

/** All that is ever shown of a secret. */
export interface SecretSummary {
  handle: string;
  source: SecretSource;
  /** The only origins that it may be sent to. */
  origins: string[];
  /** Where it was seen, such as `header authorization`. */
  places: string[];
  firstSeen: number;
  lastSeen: number;
  /** A JWT's own word on when it expires. */
  expiresAt?: number;
}

export const markerOf = (handle: string): string => `[secret:${handle}]`;
export const hasMarker = (text: string): boolean => /\[secret:[\w.-]+\]/.test(text);
