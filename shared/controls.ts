/**
 * What a terminal obeys, what reorders the text around it, and Unicode's invisible copy of ASCII. Tabs and line feeds
 * are left, and so are the flags of regions, which are spelt in that copy.
 */
const CONTROLS =
  /\u{1f3f4}[\u{e0030}-\u{e007a}]{3,7}\u{e007f}|\r\n|[^\t\n\P{Cc}]|[\p{Bidi_Control}\u2028\u2029\u{e0000}-\u{e007f}]/gu;

const asEscapes = (text: string) =>
  text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Writes control characters as JSON does, so that JSON keeps its value and any other text shows what it held. */
export const escapeControls = (text: string): string =>
  text.replace(CONTROLS, (found) =>
    found === '\r\n' ? '\n' : found.startsWith('\u{1f3f4}') ? found : asEscapes(found),
  );
