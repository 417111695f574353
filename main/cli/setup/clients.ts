import { homedir } from 'node:os';
import path from 'node:path';

/** Where a client keeps its MCP servers, and its skills. */
interface Places {
  settings: string;
  skills: string;
}

export interface Client {
  title: string;
  /** The table or object that holds the servers. */
  key: string;
  /** Fields that the client wants beside `command`, unless the user has set them. */
  defaults?: Record<string, unknown>;
  user(env: NodeJS.ProcessEnv): Places;
  /** Relative to the project. Windsurf reads servers from the user's file only. */
  project?: Places;
}

const inHome = (...parts: string[]) => path.join(homedir(), ...parts);

function editorSettingsFolder(env: NodeJS.ProcessEnv): string {
  if (process.platform === 'win32') return env.APPDATA ?? inHome('AppData', 'Roaming');
  return process.platform === 'darwin'
    ? inHome('Library', 'Application Support')
    : env.XDG_CONFIG_HOME || inHome('.config');
}

export const CLIENTS = {
  claude: {
    title: 'Claude Code',
    key: 'mcpServers',
    defaults: { type: 'stdio' },
    user: ({ CLAUDE_CONFIG_DIR: folder }) => ({
      settings: path.join(folder || homedir(), '.claude.json'),
      skills: path.join(folder || inHome('.claude'), 'skills'),
    }),
    project: { settings: '.mcp.json', skills: '.claude/skills' },
  },
  cursor: {
    title: 'Cursor',
    key: 'mcpServers',
    defaults: { type: 'stdio' },
    user: () => ({ settings: inHome('.cursor', 'mcp.json'), skills: inHome('.cursor', 'skills') }),
    project: { settings: '.cursor/mcp.json', skills: '.cursor/skills' },
  },
  vscode: {
    title: 'VS Code',
    key: 'servers',
    defaults: { type: 'stdio' },
    user: (env) => ({
      settings: path.join(editorSettingsFolder(env), 'Code', 'User', 'mcp.json'),
      skills: inHome('.copilot', 'skills'),
    }),
    project: { settings: '.vscode/mcp.json', skills: '.github/skills' },
  },
  codex: {
    title: 'Codex',
    key: 'mcp_servers',
    // Codex gives up on a call after a minute, which a first bundle or a flow can outlast.
    defaults: { tool_timeout_sec: 600 },
    user: ({ CODEX_HOME: folder }) => ({
      settings: path.join(folder || inHome('.codex'), 'config.toml'),
      skills: inHome('.agents', 'skills'),
    }),
    project: { settings: '.codex/config.toml', skills: '.agents/skills' },
  },
  gemini: {
    title: 'Gemini CLI',
    key: 'mcpServers',
    // It reads Codex's skills too, and warns of a second copy in a folder of its own.
    user: ({ GEMINI_CLI_HOME: folder }) => ({
      settings: path.join(folder || homedir(), '.gemini', 'settings.json'),
      skills: path.join(folder || homedir(), '.agents', 'skills'),
    }),
    project: { settings: '.gemini/settings.json', skills: '.agents/skills' },
  },
  windsurf: {
    title: 'Windsurf',
    key: 'mcpServers',
    user: () => ({
      settings: inHome('.codeium', 'windsurf', 'mcp_config.json'),
      skills: inHome('.codeium', 'windsurf', 'skills'),
    }),
  },
} satisfies Record<string, Client>;
