import { showReportedNotices } from './reported-notices.ts';
import { VirtualPhones } from '../../devices/virtual/virtual-phones.ts';
import type { Core } from '../core.ts';

export function createPhoneServices({ config, apps }: Core) {
  showReportedNotices(apps);
  return { virtualPhones: new VirtualPhones(config) };
}
