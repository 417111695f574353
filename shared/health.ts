export interface HealthCheck {
  name: string;
  /** `skipped`: it does not apply to this machine. */
  status: 'ok' | 'missing' | 'failed' | 'skipped';
  detail: string;
  /** What does not work without it. */
  disables?: string;
  fix?: string;
}
