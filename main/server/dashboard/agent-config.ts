import type { Config } from '../../base/config.ts';
import { packagePath } from '../../base/package.ts';

/** MCP settings for the stdio bridge, which need no token. */
export function agentConfig({ home, env }: Config): string {
  const variables = { ...(process.versions.electron && { ELECTRON_RUN_AS_NODE: '1' }), ...(env.APPGLASS_HOME && { APPGLASS_HOME: home }) };
  const appglass = { command: process.execPath, args: [packagePath('dist', 'cli.js'), 'mcp'], ...(Object.keys(variables).length && { env: variables }) };
  return JSON.stringify({ mcpServers: { appglass } }, null, 2);
}
