import { readFile } from 'node:fs/promises';
import { packagePath } from '../../base/package.ts';

const RAW_STRING = /\br(?:'''[^]*?'''|"""[^]*?"""|'[^'\n]*'|"[^"\n]*")/;
const STRING = /('''|"""|'|")(?:\\[^]|\$\{[^{}]*\}|\$(?!\{[^{}]*\})|(?!\1)[^\\$])*\1/;
const COMMENT = /\/\/.*|\/\*[^]*?\*\//;
const TOKEN = new RegExp([STRING, RAW_STRING, COMMENT, /\s+|\w+|[^]/].map(({ source }) => source).join('|'), 'g');
/** Control flow, or the declaration of a function. */
const BLOCK_STATEMENT =
  /^(if|for|while|do|try|await for)\b|^(?!(?:await|const|new|return|throw)\b)[\w<>?]+ \w+\([^()]*\) (async )?\{/;
const OTHER_STATEMENT = /^(return|var|final|late|assert)\b|^(?!await\b|throw\b)\w[\w<>?, ]*[\w>?] \w+ ?=(?!=)/;

/** The tokens of `code` without comments or line breaks, because Flutter's compiler reads an expression as one line. */
function tokenize(code: string): string[] {
  return (code.match(TOKEN) ?? []).map((token) => {
    if (/^(\s|\/[/*])/.test(token)) return ' ';
    if (!token.includes('\n')) return token;
    const lines = token.replace(/^(r?(?:'''|"""))[ \t]*\r?\n/, '$1');
    const quotes = token.slice(-3);
    return lines.replace(/\r?\n/g, token.startsWith('r') ? `${quotes} '\\n' r${quotes}` : '\\n');
  });
}

/** A closure that runs `code`, which may hold statements and `await`, and returns its last expression. */
export function toClosure(code: string): string {
  const tokens = tokenize(code);
  while (tokens.at(-1) === ' ' || tokens.at(-1) === ';') tokens.pop();
  let [head, last, depth] = ['', '', 0];
  tokens.forEach((token, index) => {
    last = last ? last + token : token.trim();
    if (/^[([{]$/.test(token)) depth++;
    if (/^[)\]}]$/.test(token)) depth--;
    if (depth) return;
    const goesOn = () => /^ *(else|catch|on|finally)\b/.test(tokens.slice(index + 1, index + 6).join(''));
    if (token === ';' || (token === '}' && BLOCK_STATEMENT.test(last) && !goesOn())) [head, last] = [head + last, ''];
  });
  const isStatement = !last || BLOCK_STATEMENT.test(last) || OTHER_STATEMENT.test(last);
  return `() ${tokens.includes('await') ? 'async ' : ''}{ ${head} ${isStatement ? last : `return ${last}`}; }`;
}

/** A function from resources/dart, applied to `argument`. */
export async function applySnippet(name: 'run' | 'await', argument: string): Promise<string> {
  const snippet = await readFile(packagePath('resources', 'dart', `${name}.dart`), 'utf8');
  return `${tokenize(snippet).join('').trim()}(${argument})`;
}
