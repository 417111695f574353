import { homedir } from 'node:os';
import path from 'node:path';

/** Where a client keeps its MCP servers, and its skills. */
export interface Places {
  settings: string;
  skills: string;
}

export interface Client {
  title: string;
  /** The table or object that holds the servers. */
  key: string;
  /** Fields that the client wants beside `command`. */
  fields?: Record<string, string>;
  user(env: NodeJS.ProcessEnv): Places;
  /** Relative to the project. Windsurf reads servers from the user's file only. */
  project?: Places;
}

const inHome = (...parts: string[]) => path.join(homedir(), ...parts);

function editorSettingsFolder(env: NodeJS.ProcessEnv): string {
  if (process.platform === 'win32') return env.APPDATA ?? inHome('AppData', 'Roaming');
  return process.platform === 'darwin'
    ? inHome('Library', 'Application Support')
    : (env.XDG_CONFIG_HOME ?? inHome('.config'));
}

export const CLIENTS = {
  claude: {
    title: 'Claude Code',
    key: 'mcpServers',
    fields: { type: 'stdio' },
    user: ({ CLAUDE_CONFIG_DIR: folder }) => ({
      settings: path.join(folder ?? homedir(), '.claude.json'),
      skills: path.join(folder ?? inHome('.claude'), 'skills'),
    }),
    project: { settings: '.mcp.json', skills: '.claude/skills' },
  },
  cursor: {
    title: 'Cursor',
    key: 'mcpServers',
    user: () => ({ settings: inHome('.cursor', 'mcp.json'), skills: inHome('.cursor', 'skills') }),
    project: { settings: '.cursor/mcp.json', skills: '.cursor/skills' },
  },
  vscode: {
    title: 'VS Code',
    key: 'servers',
    fields: { type: 'stdio' },
    user: (env) => ({
      settings: path.join(editorSettingsFolder(env), 'Code', 'User', 'mcp.json'),
      skills: inHome('.copilot', 'skills'),
    }),
    project: { settings: '.vscode/mcp.json', skills: '.github/skills' },
  },
  codex: {
    title: 'Codex',
    key: 'mcp_servers',
    user: ({ CODEX_HOME: folder = inHome('.codex') }) => ({
      settings: path.join(folder, 'config.toml'),
      skills: path.join(folder, 'skills'),
    }),
    project: { settings: '.codex/config.toml', skills: '.codex/skills' },
  },
  gemini: {
    title: 'Gemini CLI',
    key: 'mcpServers',
    user: () => ({ settings: inHome('.gemini', 'settings.json'), skills: inHome('.gemini', 'skills') }),
    project: { settings: '.gemini/settings.json', skills: '.gemini/skills' },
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
