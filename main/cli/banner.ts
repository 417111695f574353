import type { EngineFile } from '../../shared/engine-file.ts';
import { agentConfig } from '../base/agent-config.ts';

/** How to reach a running engine, for the developer who started it. */
export function connectionHelp({ url, dashboardUrl }: EngineFile, home: string): string {
  const setup = process.env.npm_lifecycle_event ? 'npm start -- setup' : 'appglass setup';
  return [
    `Dashboard     ${dashboardUrl}`,
    `MCP endpoint  ${url}  (its bearer token is in engine.json, in ${home})`,
    '',
    `To connect your own agent, run \`${setup} claude\` (or cursor, vscode, codex, gemini, windsurf), or add this to its MCP settings:`,
    JSON.stringify(agentConfig(process.env, home)),
  ].join('\n');
}
