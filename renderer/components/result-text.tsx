const MAX_TINTED_LINES = 500;
const TONES: [RegExp, string][] = [
  [/^\+ /, 'success'],
  [/^(- |err(or)? )/, 'danger'],
  [/^(~ |warn |note )/, 'warning'],
  [/^(route|net) /, 'info'],
];

/** A tool's text exactly as it was returned, with the lines of a receipt tinted. */
export function ResultText({ text, failed = false }: { text: string; failed?: boolean }) {
  const lines = text.split(/(?<=\n)/);
  return (
    <pre className={`code boxed ${failed ? 'failed' : ''}`}>
      {lines.slice(0, MAX_TINTED_LINES).map((line, index) => (
        <span key={index} className={TONES.find(([pattern]) => pattern.test(line))?.[1]}>
          {line}
        </span>
      ))}
      {lines.slice(MAX_TINTED_LINES).join('')}
    </pre>
  );
}
