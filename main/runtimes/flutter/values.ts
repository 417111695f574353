import type { Call } from '../../base/call.ts';
import { isToolError } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import type { Instance } from './protocol.ts';
import type { VmService } from './vm-service.ts';

const MAX_FIELDS = 50;
const DEFAULT_TO_STRING = /^Instance of '(.*)'$/;

/** Reads the objects of one isolate as text. */
export class Values {
  constructor(
    private readonly service: VmService,
    private readonly isolateId: string | undefined,
    private readonly maxChars: number,
    private readonly call: Call,
  ) {}

  /** The VM cuts a string at 128 characters, and gives the rest on request for as long as it keeps the object. */
  async string({ id, valueAsString = '', valueAsStringIsTruncated, length }: Instance): Promise<string> {
    if (!valueAsStringIsTruncated && valueAsString.length >= (length ?? 0)) return valueAsString;
    const whole = await this.#ask('getObject', { objectId: id, offset: 0, count: this.maxChars });
    const text = whole?.valueAsString ?? valueAsString;
    if (length !== undefined && text.length >= length) return text;
    return `${text}… [${length === undefined ? 'more' : `+${length - text.length}`} chars${whole ? '' : ', which the VM no longer has'}]`;
  }

  /** What `toString` gives, or the fields of an object that has none of its own. */
  async text(value: Instance): Promise<string> {
    if (value.valueAsString !== undefined) return this.string(value);
    const described = await this.#ask('invoke', {
      targetId: value.id,
      selector: 'toString',
      argumentIds: [],
      disableBreakpoints: true,
    });
    const text =
      described?.valueAsString === undefined ? `Instance of '${value.class?.name}'` : await this.string(described);
    const className = DEFAULT_TO_STRING.exec(text)?.[1];
    const fields = className && (await this.#ask('getObject', { objectId: value.id }))?.fields;
    if (!fields) return text;
    const shown = await Promise.all(
      fields.slice(0, MAX_FIELDS).map(async ({ name, value: field }) => `${name}: ${await this.#brief(field)}`),
    );
    return `${className} {${[...shown, ...(fields.length > MAX_FIELDS ? [`… +${fields.length - MAX_FIELDS} fields`] : [])].join(', ')}}`;
  }

  async #brief(value: Instance): Promise<string> {
    if (value.kind === 'String') return JSON.stringify(await this.string(value));
    return (
      value.valueAsString ??
      (value.length === undefined ? `<${value.class?.name}>` : `<${value.kind} of ${value.length}>`)
    );
  }

  /** Undefined when the object or its isolate is gone, or does not answer. */
  async #ask(method: string, params: object): Promise<Instance | undefined> {
    const answer = await this.service
      .send<Instance>(method, { isolateId: this.isolateId, ...params }, this.call)
      .catch(ignoring(isToolError));
    return answer?.type === 'Sentinel' ? undefined : answer;
  }
}
