const MIN_ENCODED_CHARS = 8;

/** The characters of the value's base64 that do not depend on its neighbours, for each way it can fall in a longer text. */
function base64Forms(bytes: Buffer): string[] {
  const whole = bytes.toString('base64');
  const inner = [0, 1, 2].map((shift) =>
    Buffer.concat([Buffer.alloc(shift), bytes])
      .toString('base64')
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
  );
  return [whole, whole.replace(/=+$/, ''), ...inner].flatMap((form) => [
    form,
    form.replaceAll('+', '-').replaceAll('/', '_'),
    encodeURIComponent(form),
  ]);
}

/** A value as it is, and as URLs, JSON, HTML, base64 and hex write it. */
export function formsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const inJson = (text: string) => JSON.stringify(text).slice(1, -1);
  const json = inJson(value);
  const percent = encodeURIComponent(bytes.toString());
  const escaped = [
    json,
    inJson(json),
    json.replaceAll('/', '\\/'),
    json.replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`),
    percent,
    percent.replace(/%../g, (escape) => escape.toLowerCase()),
    encodeURIComponent(percent),
    encodeURI(bytes.toString()),
    new URLSearchParams({ v: value }).toString().slice(2),
    value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('"', '&quot;'),
  ];
  const encoded = [...base64Forms(bytes), bytes.toString('hex'), bytes.toString('hex').toUpperCase()];
  return [...new Set([value, ...escaped, ...encoded.filter(({ length }) => length >= MIN_ENCODED_CHARS)])];
}
