import { Document, Scalar, visit, type ScalarTag } from 'yaml';
import { isExact, type ExactNumber } from '../../../../shared/exact-json.ts';
import { escapeControls } from '../../../../shared/controls.ts';
import type { Vault } from '../../../vault/vault.ts';
import { COMMANDS, MAESTRO_COMMANDS } from '../commands/index.ts';
import { secretIn } from '../../../calls/flow-steps.ts';
import { variableOf } from '../run/secrets.ts';
import { FORMAT_VERSION, type Body, type Data, type Step } from './flow.ts';

/** A step that need not come from a file. */
export type Draft = Pick<Step, 'command' | 'input' | 'inner'> & {
  /** Its secrets are masked already, and what looks like one is to be written as it is. */
  isMasked?: boolean;
};

export interface FlowDraft extends Partial<Pick<Body, 'appId' | 'env'>> {
  name?: string;
  url?: string;
  onStart?: Draft[];
  steps: Draft[];
  onComplete?: Draft[];
}

const EXACT_NUMBER: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: isExact,
  resolve: Number,
  stringify: ({ value }) => (value as ExactNumber).$exactNumber,
};

function toYaml(data: unknown): string {
  // Maestro reads YAML 1.1, where a bare `no` or `1:30` is not text.
  const document = new Document(data, { aliasDuplicateObjects: false, compat: 'yaml-1.1', customTags: [EXACT_NUMBER] });
  // Only double quotes can hold escapes.
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === 'string' && escapeControls(node.value) !== node.value) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return escapeControls(document.toString({ lineWidth: 0, doubleQuotedMinMultiLineLength: Infinity }));
}

/** A flow as YAML, with secrets by name only. `isPlain` leaves out what Maestro itself cannot run. */
export function writeFlow(flow: FlowDraft, vault: Vault, isPlain = false): string {
  function writeStep({ command, input: given, inner, isMasked }: Draft): unknown[] {
    const input: Data = Object.fromEntries(
      Object.entries(isMasked ? given : vault.redactData(given)).filter(([, value]) => value !== undefined),
    );
    // A text that only looks like a marker stays text.
    const wasMasked = command === 'inputText' && input.text !== given.text;
    const secret = command === 'inputFromVault' ? String(input.name) : wasMasked && secretIn(input.text);
    if (secret) return [isPlain ? { inputText: `\${${variableOf(secret)}}` } : { inputFromVault: secret }];
    if (isPlain && !MAESTRO_COMMANDS.has(command)) return [];
    if (inner && !input.file) input.commands = inner.steps.flatMap(writeStep);
    const [only, ...others] = Object.keys(input);
    if (!only) return [command];
    return [{ [command]: !others.length && only === COMMANDS.get(command)?.short ? input[only] : input }];
  }
  const unlessEmpty = <T extends object>(value?: T) => (value && Object.keys(value).length ? value : undefined);
  const header = {
    appId: flow.appId,
    url: flow.url && vault.redact(flow.url),
    name: flow.name,
    appglass: isPlain ? undefined : FORMAT_VERSION,
    env: unlessEmpty(vault.redactData(flow.env)),
    onFlowStart: unlessEmpty(flow.onStart?.flatMap(writeStep)),
    onFlowComplete: unlessEmpty(flow.onComplete?.flatMap(writeStep)),
  };
  return `${toYaml(header)}---\n${toYaml(flow.steps.flatMap(writeStep))}`;
}
