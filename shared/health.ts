export interface HealthCheck {
  name: string;
  /** `skipped`: it does not apply to this machine. `warning`: it works, with a risk or a limit. */
  status: 'ok' | 'warning' | 'missing' | 'failed' | 'skipped';
  detail: string;
  /** What does not work without it. */
  disables?: string;
  fix?: string;
}
