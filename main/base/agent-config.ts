import { packagePath } from './package.ts';

export interface BridgeCommand {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

/** How an MCP client starts the stdio bridge of this very installation. The bridge finds the token itself, so none is in here. */
export function bridgeCommand(env: NodeJS.ProcessEnv, home: string): BridgeCommand {
  const needed = {
    ...(process.versions.electron && { ELECTRON_RUN_AS_NODE: '1' }),
    ...(env.APPGLASS_HOME && { APPGLASS_HOME: home }),
    ...(env.APPGLASS_PORT && { APPGLASS_PORT: env.APPGLASS_PORT }),
  };
  // An editor started from the Dock may have no `node` on its PATH.
  return {
    command: process.execPath,
    args: [packagePath('dist', 'cli.js'), 'mcp'],
    ...(Object.keys(needed).length && { env: needed }),
  };
}

export const agentConfig = (env: NodeJS.ProcessEnv, home: string): object => ({
  mcpServers: { appglass: bridgeCommand(env, home) },
});
