import { LoaderCircle, Play } from 'lucide-react';
import { useEffect, useId, useRef, useState, type ChangeEvent } from 'react';
import type { JsonSchema, ToolSummary } from '../../../shared/tools.ts';
import { estimateTokens } from '../../../shared/usage.ts';
import { CopyButton } from '../../components/copy-button.tsx';
import { ResultText } from '../../components/result-text.tsx';
import { Section } from '../../components/section.tsx';
import { useEngineState } from '../../engine/context.tsx';
import { dataUrl } from '../../engine/use-image.ts';
import { useAttempt } from '../../engine/use-attempt.ts';

const LONG_TEXTS = new Set(['expression', 'yaml', 'body']);
const EFFECTS = {
  read: ['reads', ''],
  act: ['acts on the app', 'accent'],
  change: ['changes things', 'warning'],
} as const;

const typeOf = ({ type, anyOf, items }: JsonSchema): string =>
  anyOf?.map(typeOf).join(' or ') ?? (items ? `list of ${typeOf(items)}` : (type ?? 'any'));

interface FieldProps {
  name: string;
  schema: JsonSchema;
  isRequired: boolean;
  value: string;
  onChange: (value: string) => void;
}

function Field({ name, schema, isRequired, value, onChange }: FieldProps) {
  const id = useId();
  const apps = useEngineState((state) => state.apps);
  const isJson = schema.type === 'object' || schema.type === 'array';
  const isLong = isJson || LONG_TEXTS.has(name);
  const fallback = schema.default === undefined ? '' : JSON.stringify(schema.default).replace(/^"|"$/g, '');
  const choices = schema.type === 'boolean' ? ['true', 'false'] : schema.enum?.map(String);
  const common = {
    id,
    value,
    className: 'field mono',
    spellCheck: false,
    'aria-required': isRequired,
    'aria-describedby': `${id}-help`,
    onChange: ({ target }: ChangeEvent<{ value: string }>) => onChange(target.value),
  };
  return (
    <div className={`label ${isLong ? 'whole-row' : ''}`}>
      <span>
        <label className="mono" htmlFor={id}>
          {name}
        </label>{' '}
        <span className="small muted">{typeOf(schema)}</span>{' '}
        {isRequired && <span className="badge accent">required</span>}
      </span>
      {choices ? (
        <select {...common}>
          <option value="">{fallback && `default: ${fallback}`}</option>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : isLong ? (
        <textarea
          {...common}
          rows={isJson ? 2 : 4}
          placeholder={fallback || (isJson ? (schema.type === 'array' ? '[…] as JSON' : '{…} as JSON') : '')}
        />
      ) : (
        <input
          {...common}
          placeholder={fallback}
          autoComplete="off"
          list={name === 'device' ? `${id}-apps` : undefined}
        />
      )}
      {name === 'device' && (
        <datalist id={`${id}-apps`}>
          {apps.map((app) => (
            <option key={app.id} value={app.id}>
              {app.name}
            </option>
          ))}
        </datalist>
      )}
      <span id={`${id}-help`} className="small muted">
        {schema.description}
      </span>
    </div>
  );
}

/** A form made from a tool's schema. Values go as typed: the engine coerces them by their declared types, as it does for any client. */
export function ToolForm({
  tool: { name, description, effect, listed, destructive, inputSchema },
}: {
  tool: ToolSummary;
}) {
  const [values, setValues] = useState<Record<string, string>>({});
  const { attempt, callTool, isRunning, outcome } = useAttempt();
  const result = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (outcome) result.current?.scrollIntoView({ block: 'nearest' });
  }, [outcome]);
  const fields = Object.entries(inputSchema.properties ?? {});
  const [effectLabel, effectTone] = EFFECTS[effect];
  return (
    <form
      className="pane"
      onSubmit={(event) => {
        event.preventDefault();
        attempt(() => callTool(name, Object.fromEntries(Object.entries(values).filter(([, value]) => value !== ''))));
      }}
      onKeyDown={({ key, metaKey, ctrlKey, currentTarget }) =>
        key === 'Enter' && (metaKey || ctrlKey) && currentTarget.requestSubmit()
      }
    >
      <div className="toolbar">
        <h2 className="mono tool-name">{name}</h2>
        <span className={`badge ${effectTone}`}>{effectLabel}</span>
        {destructive && <span className="badge danger">can destroy data</span>}
        {!listed && (
          <span className="badge" title="Agents reach it through more_tools">
            unlisted
          </span>
        )}
        <span className="grow" />
        <button className="button primary" disabled={isRunning}>
          {isRunning ? <LoaderCircle size={14} className="spin" aria-hidden /> : <Play size={14} aria-hidden />} Run
        </button>
      </div>
      <div className="pane" role="region" aria-label="Tool" tabIndex={0}>
        <div className="section">{description}</div>
        {fields.length > 0 && (
          <Section title="Arguments">
            <div className="tool-fields">
              {fields.map(([key, schema]) => (
                <Field
                  key={key}
                  name={key}
                  schema={schema}
                  isRequired={inputSchema.required?.includes(key) ?? false}
                  value={values[key] ?? ''}
                  onChange={(value) => setValues({ ...values, [key]: value })}
                />
              ))}
            </div>
          </Section>
        )}
        <Section
          title="Result"
          actions={
            outcome && (
              <>
                <span className="small muted">{estimateTokens(outcome.text)} tokens</span>
                <CopyButton text={outcome.text} label="Copy the result" />
              </>
            )
          }
        >
          <div className="stack" role="status" ref={result}>
            {outcome ? (
              <ResultText text={outcome.text} failed={outcome.error !== undefined} />
            ) : (
              <span className="muted">Press Run to see exactly what an agent would get.</span>
            )}
            {outcome?.images.map((image, index) => (
              <img key={index} className="result-image" src={dataUrl(image)} alt="What the tool returned" />
            ))}
          </div>
        </Section>
      </div>
    </form>
  );
}
