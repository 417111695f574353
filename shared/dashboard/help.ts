import type { HealthCheck } from '../health.ts';
import type { UsageReport } from '../usage.ts';

export type DoctorMethods = {
  'doctor.run'(params: undefined): HealthCheck[];
  'usage.get'(params: undefined): UsageReport;
};
