import type { Tool } from '../../calls/tool.ts';
import { activateLicense, deleteAccount, getLicenseStatus, sendFeedback } from './account.ts';
import { getUsageGuide } from './guide.ts';
import { moreTools } from './more-tools.ts';

export const helpTools: Tool[] = [
  getUsageGuide,
  moreTools,
  getLicenseStatus,
  activateLicense,
  deleteAccount,
  sendFeedback,
];
