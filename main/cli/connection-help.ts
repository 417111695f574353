import type { EngineFile } from '../../shared/engine-file.ts';
import { agentConfig } from '../base/agent-config.ts';

/** A command as this user types it: someone who came through a checkout's npm script has no `appglass` on their PATH. */
export const commandLine = (args: string): string =>
  `${process.env.npm_package_name === 'appglass' ? 'npm start --' : 'appglass'} ${args}`;

/** How to reach a running engine, for the developer who started it. */
export function connectionHelp({ url, dashboardUrl }: EngineFile, home: string): string {
  return [
    `Dashboard     ${dashboardUrl}`,
    `MCP endpoint  ${url}  (its bearer token is in engine.json, in ${home})`,
    '',
    `To connect your own agent, run \`${commandLine('setup claude')}\` (or cursor, vscode, codex, gemini, windsurf), or add this to its MCP settings:`,
    JSON.stringify(agentConfig(process.env, home)),
  ].join('\n');
}
