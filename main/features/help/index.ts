import type { Tool } from '../../calls/tool.ts';
import { activateLicense, deleteAccount, getLicenseStatus, sendFeedback } from './tools/account.ts';
import { getUsageGuide } from './tools/guide.ts';
import { moreTools } from './tools/more-tools.ts';

export const helpTools: Tool[] = [
  getUsageGuide,
  moreTools,
  getLicenseStatus,
  activateLicense,
  deleteAccount,
  sendFeedback,
];
