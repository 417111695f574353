import type { EngineFile } from '../../shared/engine-file.ts';
import { packagePath } from '../base/package.ts';

/** How to reach a running engine, for the developer who started it. */
export function connectionHelp({ url, dashboardUrl }: EngineFile, home: string): string {
  const bridge = {
    command: 'node',
    args: [packagePath('dist', 'cli.js'), 'mcp'],
    ...(process.env.APPGLASS_HOME && { env: { APPGLASS_HOME: home } }),
  };
  return [
    `Dashboard     ${dashboardUrl}`,
    `MCP endpoint  ${url}  (its bearer token is in engine.json, in ${home})`,
    '',
    'To connect your own agent, add this to its MCP settings, or run `appglass setup`:',
    JSON.stringify({ mcpServers: { appglass: bridge } }),
  ].join('\n');
}
