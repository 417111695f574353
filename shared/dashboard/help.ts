import type { HealthCheck } from '../health.ts';
import type { UsageReport } from '../usage.ts';

export type HelpMethods = {
  'doctor.run'(params: undefined): HealthCheck[];
  'usage.get'(params: undefined): UsageReport;
};
