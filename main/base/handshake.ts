import type { InitializeResult, Prompt, Tool } from '@modelcontextprotocol/sdk/types.js';
import { packagePath } from './package.ts';

export interface ToolListing {
  /** The names that select it: its group, `all`, and `default` when it is in the default list. */
  groups: string[];
  tool: Tool;
}

/** The answers to a client's opening questions. They depend on the build alone, so the build stores them. */
export interface Handshake {
  /** Newest first. */
  protocolVersions: string[];
  greeting: Pick<InitializeResult, 'serverInfo' | 'capabilities' | 'instructions'>;
  tools: ToolListing[];
  prompts: Prompt[];
}

export const HANDSHAKE_FILE = packagePath('dist', 'handshake.json');

const groupsIn = (selection?: string | null): string[] => selection?.toLowerCase().match(/[^\s,]+/g) ?? ['default'];

export const isSelected = (groups: string[], selection?: string | null): boolean =>
  groupsIn(selection).some((group) => groups.includes(group));

/** The tools of some groups, given as a comma list. */
export function selectTools(listings: ToolListing[], selection?: string | null): Tool[] {
  const known = new Set(listings.flatMap(({ groups }) => groups));
  const unknown = groupsIn(selection).find((group) => !known.has(group));
  if (unknown)
    throw new Error(`There is no tool group ${JSON.stringify(unknown)}. The groups are ${[...known].join(', ')}.`);
  return listings.filter(({ groups }) => isSelected(groups, selection)).map(({ tool }) => tool);
}
