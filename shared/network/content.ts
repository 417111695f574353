/** The most that is kept of one body. */
export const MAX_BODY_BYTES = 1024 * 1024;
export const MAX_FRAME_CHARS = 16_384;

export const isStreamType = (type = ''): boolean =>
  /event-stream|ndjson|jsonl|json-seq|stream\+json|x-mixed-replace/i.test(type);
export const isTextType = (type = ''): boolean => /^text\/|json|xml|javascript|graphql|urlencoded/i.test(type);
export const isMediaType = (type = ''): boolean => /^(image|video|audio|font)\//i.test(type) && !isTextType(type);

/** The statuses whose `Location` a client follows. */
export const isRedirect = (status = 0): boolean => [301, 302, 303, 307, 308].indexOf(status) >= 0;

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes}B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)}kB` : `${(bytes / 1e6).toFixed(1)}MB`;
}
