import { useState } from 'react';
import { parseExact, printExact } from '../../../shared/exact-json.ts';
import type { MockSpec } from '../../../shared/network/mock.ts';
import { Dialog } from '../../components/dialog.tsx';
import { Segmented } from '../../components/segmented.tsx';
import { Field, Problem } from '../../components/form.tsx';
import { useAttempt } from '../../engine/use-attempt.ts';

const EFFECTS = [
  { value: 'replace', label: 'Answer it' },
  { value: 'tamper', label: 'Change the real answer' },
  { value: 'fail', label: 'Fail it' },
] as const;
type Effect = (typeof EFFECTS)[number]['value'];

function toSpec(form: FormData, effect: Effect): Record<string, unknown> {
  const text = (name: string) => (form.get(name) as string | null) || undefined;
  const number = (name: string) => (text(name) === undefined ? undefined : Number(text(name)));
  const lines = (name: string) =>
    text(name)
      ?.split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
  const header = (line: string) => {
    const colon = line.indexOf(':');
    if (colon < 1) throw new Error(`"${line}" is not a header. Write it as name: value.`);
    return [line.slice(0, colon).trim(), line.slice(colon + 1).trim()] as const;
  };
  function values(): unknown {
    try {
      return parseExact(text('set') ?? '');
    } catch {
      throw new Error('Values to set must be a JSON object, such as {"user.name": "Ada"}.');
    }
  }
  return {
    url: text('url'),
    method: text('method'),
    operation: text('operation'),
    mode: effect === 'tamper' ? effect : 'replace',
    times: number('times'),
    delayMs: number('delayMs'),
    status: number('status'),
    headers: text('headers') && Object.fromEntries(lines('headers')?.map(header) ?? []),
    body: text('body'),
    set: text('set') && values(),
    remove: lines('remove'),
    bodyReplace: text('bodyReplace'),
    networkError: effect === 'fail' ? (text('networkError') ?? 'Network request failed') : undefined,
  };
}

function Area({
  label,
  name,
  value,
  rows = 2,
  hint,
}: {
  label: string;
  name: string;
  value?: string;
  rows?: number;
  hint?: string;
}) {
  return (
    <label className="label">
      <span>{label}</span>
      <textarea
        className="field mono"
        name={name}
        rows={rows}
        spellCheck={false}
        defaultValue={value}
        placeholder={hint}
      />
    </label>
  );
}

/** Makes a mock for `app`, or changes the one with this `id`. */
export function MockEditor({
  app,
  id,
  spec,
  onClose,
}: {
  app: string;
  id?: string;
  spec: MockSpec;
  onClose: () => void;
}) {
  const [effect, setEffect] = useState<Effect>(spec.networkError === undefined ? (spec.mode ?? 'replace') : 'fail');
  const { problem, attempt, callTool } = useAttempt();
  function save(form: FormData): Promise<unknown> {
    const changed = toSpec(form, effect);
    return id
      ? callTool('edit_mocks', { action: 'replace', ids: [id], rule: changed })
      : callTool('network_mock', { action: 'add', device: app, ...changed });
  }
  return (
    <Dialog title={id ? `Edit mock ${id}` : 'New mock'} className="mock-editor" onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          attempt(() => save(form), onClose);
        }}
      >
        <Field label="URL" name="url" defaultValue={spec.url} placeholder="A part of it, a glob with *, or a /regex/" />
        <div className="field-row">
          <Field label="Method" name="method" defaultValue={spec.method} placeholder="Any" />
          <Field label="GraphQL operation" name="operation" defaultValue={spec.operation} placeholder="Any" />
        </div>
        <Segmented label="Effect" options={EFFECTS} value={effect} onChange={setEffect} />
        <div className="field-row">
          {effect === 'fail' ? (
            <Field
              key="error"
              label="Error"
              name="networkError"
              defaultValue={spec.networkError}
              placeholder="Network request failed"
            />
          ) : (
            <Field
              key="status"
              label="Status"
              name="status"
              type="number"
              min={200}
              max={599}
              defaultValue={spec.status}
              placeholder={effect === 'replace' ? '200' : 'As it is'}
            />
          )}
          <Field label="Delay (ms)" name="delayMs" type="number" min={0} defaultValue={spec.delayMs} placeholder="0" />
          <Field label="Times" name="times" type="number" min={1} defaultValue={spec.times} placeholder="Always" />
        </div>
        {effect !== 'fail' && (
          <Area
            label="Response headers"
            name="headers"
            hint="name: value"
            value={Object.entries(spec.headers ?? {})
              .map((pair) => pair.join(': '))
              .join('\n')}
          />
        )}
        {effect === 'replace' && <Area label="Body" name="body" rows={8} value={spec.body} />}
        {effect === 'tamper' && (
          <>
            <Area
              label="Values to set"
              name="set"
              rows={3}
              hint='{"items[0].price": 0}'
              value={spec.set && printExact(spec.set, 2)}
            />
            <Area
              label="Paths to remove"
              name="remove"
              hint="One a line, such as user.email"
              value={spec.remove?.join('\n')}
            />
            <Area label="Or a whole new body" name="bodyReplace" value={spec.bodyReplace} />
          </>
        )}
        <Problem text={problem} />
        <div className="actions">
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" className="button primary">
            Save mock
          </button>
        </div>
      </form>
    </Dialog>
  );
}
