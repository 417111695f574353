import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { bridgeCommand } from '../../base/agent-config.ts';
import { homeOf } from '../../base/config.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
import { saveFile } from '../../base/user-files.ts';
import type { Client } from './clients.ts';
import { withServer } from './entry.ts';
import { json } from './json.ts';
import { installSkill } from './skill.ts';
import { toml } from './toml.ts';

export interface SetupOptions {
  project?: boolean;
  print?: boolean;
}

export interface Written {
  file: string;
  changed: boolean;
  /** Why a file that is not as this version would write it was left so. */
  kept?: string;
}

function updateSettings(file: string, edit: (text: string) => string): Written {
  const before = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  const text = new TextDecoder('utf-8', { fatal: true }).decode(before);
  const edited = edit(text);
  // A client that is running may save its settings meanwhile.
  if (edited !== text) saveFile(file, edited, { mayReplace: (existing) => existing.equals(before), isShared: true });
  return { file, changed: edited !== text };
}

/** With `print`, returns the text to add by hand and writes nothing. */
export function setUp(client: Client, { project, print }: SetupOptions, env: NodeJS.ProcessEnv): string | Written[] {
  const places = project ? client.project : client.user(env);
  if (!places)
    throw new ToolError('unsupported', `${client.title} has no MCP settings for one project.`, {
      hint: 'Run it without --project.',
    });
  // A project's file is shared through version control, so it holds no path of this machine.
  const bridge = project ? { command: 'appglass', args: ['mcp'] } : bridgeCommand(env, homeOf(env));
  const format = places.settings.endsWith('.toml') ? toml : json;
  const edit = (text: string) => withServer(text, format, client.key, bridge, client.defaults);
  if (print) return edit('');
  const file = path.resolve(places.settings);
  let settings: Written;
  try {
    settings = updateSettings(file, edit);
  } catch (cause) {
    const byHand = 'run this again, or add the entry that --print shows by hand.';
    if (cause instanceof ToolError)
      throw new ToolError('bad_settings', cause.message, { hint: `Put that right and ${byHand}`, cause });
    throw new ToolError('bad_settings', `${file} was left untouched: ${messageOf(cause)}.`, {
      hint: `Put that right, save the file as UTF-8 and ${byHand}`,
      cause,
    });
  }
  return [settings, installSkill(path.resolve(places.skills, 'appglass', 'SKILL.md'))];
}
