// Runs in the engine and, lowered to ES5, in the app.

/** One character as UTF-8 escapes. */
const ESCAPED =
  /%[0-7][\da-f]|%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}/gi;

function decoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    // It holds a bare percent sign, or bytes that are not UTF-8.
    return undefined;
  }
}

/** Decodes the escapes that are valid, and leaves the rest as they are. */
export const percentDecoded = (text: string): string =>
  decoded(text) ?? text.replace(ESCAPED, (escapes) => decoded(escapes) ?? escapes);
