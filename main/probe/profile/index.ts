import type { ProfileApi } from '../../../shared/probe/profile.ts';
import type { ProbeContext } from '../context.ts';

export function createProfile(_context: ProbeContext): ProfileApi {
  return {};
}
