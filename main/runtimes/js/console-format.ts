import type { Runtime as Protocol } from 'node:inspector';

/** V8 and Hermes shorten strings in a preview at about this length. */
const PREVIEW_STRING_CHARS = 90;
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/** One argument of a console call. */
export interface Shown {
  text: string;
  isString?: boolean;
}

/** An argument as text, when the event says enough by itself. That text is from the moment of the call, so it is preferred. */
export function showWithoutAsking(object: Protocol.RemoteObject): Shown | undefined {
  if (object.type === 'string') return { text: String(object.value), isString: true };
  if (!object.objectId || object.type === 'symbol')
    return {
      text:
        object.unserializableValue ?? ('value' in object ? String(object.value) : (object.description ?? object.type)),
    };
  const { preview } = object;
  const isArray = object.subtype === 'array';
  if (
    !preview ||
    preview.overflow ||
    object.type !== 'object' ||
    (object.subtype && !isArray) ||
    !preview.properties.length
  )
    return undefined;
  const isWhole = ({ type, value = '' }: Protocol.PropertyPreview) =>
    /^(string|boolean|undefined)$/.test(type)
      ? value.length < PREVIEW_STRING_CHARS
      : type === 'number' && /^-?\d+$/.test(value);
  if (!preview.properties.every(isWhole) || (!isArray && object.description !== 'Object')) return undefined;
  const items = preview.properties.map(({ name, type, value }) => {
    const shown = type === 'string' ? JSON.stringify(value) : value;
    return isArray ? shown : `${IDENTIFIER.test(name) ? name : JSON.stringify(name)}: ${shown}`;
  });
  return { text: isArray ? `[${items.join(', ')}]` : `{${items.join(', ')}}` };
}

/** Joins arguments as a browser does, filling a first string's `%s`, `%d`, `%i`, `%f`, `%o`, `%O` and dropping `%c` styles. */
export function joinArguments([first, ...rest]: Shown[]): string {
  if (!first) return '';
  const fill = (specifier: string) => {
    if (specifier === '%%') return '%';
    const next = rest.shift();
    if (!next) return specifier;
    if (specifier === '%c') return '';
    if (specifier === '%f') return String(parseFloat(next.text));
    return /[di]/.test(specifier) ? String(parseInt(next.text, 10)) : next.text;
  };
  const head = first.isString && rest.length ? first.text.replace(/%[%sdifoOc]/g, fill) : first.text;
  return [head, ...rest.map(({ text }) => text)].join(' ');
}
