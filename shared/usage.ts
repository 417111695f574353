export interface UsageCounts {
  calls: number;
  failures: number;
  totalMs: number;
  /** Estimated from the length of the results. */
  tokens: number;
}

export interface UsageReport {
  installationId: string;
  /** Most used first. The percentiles are of a tool's latest calls. */
  tools: (UsageCounts & { tool: string; medianMs: number; p95Ms: number })[];
  /** Oldest first; `day` is YYYY-MM-DD. */
  days: (UsageCounts & { day: string })[];
}

/** Close to the o200k count for Appglass's own results, and free. */
export const estimateTokens = (text: string): number => Math.ceil(text.length / 3);
