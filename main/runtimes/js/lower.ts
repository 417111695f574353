// Only lower.worker.ts may load this in the product: some code ends the process that SWC runs in.
import { transform } from '@swc/core';
import { parse, tokenizer, tokTypes, type Program } from 'acorn';
import { hasCode, messageOf, ToolError } from '../../base/errors.ts';
import { depthOf } from './code-depth.ts';

/** SWC's costliest nestings overflow a stack of 8 MB at a few times this depth. */
const MAX_CODE_DEPTH = 400;

const tooDeep = () =>
  new ToolError('too_complex', `The code is nested more than ${MAX_CODE_DEPTH} levels deep. Nothing was run.`, {
    hint: 'Split it into statements. Each link of a chain such as a.b.c, a + b + c or else if is one level.',
  });

function parseBody(code: string): Program {
  let program: Program;
  try {
    program = parse(code, {
      ecmaVersion: 'latest',
      allowAwaitOutsideFunction: true,
      allowReturnOutsideFunction: true,
      // Brackets are levels to SWC.
      preserveParens: true,
    });
  } catch (error) {
    // Acorn turns most overflows of its own stack into a syntax error.
    throw error instanceof RangeError || messageOf(error).startsWith('Not enough stack space') ? tooDeep() : error;
  }
  if (depthOf(program) > MAX_CODE_DEPTH) throw tooDeep();
  return program;
}

/** As in a browser console, `{a: 1}` is an object and the last expression is the result. */
function asFunctionBody(code: string): string {
  if (code.trimStart().startsWith('{')) {
    try {
      const wrapped = `(${code.trimEnd().replace(/;$/, '')}\n)`;
      parseBody(wrapped);
      return `return ${wrapped}`;
    } catch (error) {
      // What does not parse as an object is a block.
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  const last = parseBody(code).body.findLast(({ type }) => type !== 'EmptyStatement');
  return last?.type === 'ExpressionStatement' ? `${code.slice(0, last.start)};return ${code.slice(last.start)}` : code;
}

/** Hermes takes a character above U+FFFF only as an escape, and in a name that must be one escape and not two. */
function escapeNames(code: string): string {
  const astral = /[\u{10000}-\u{10ffff}]/gu;
  if (code.search(astral) < 0) return code;
  const names = [...tokenizer(code, { ecmaVersion: 'latest' })].filter(({ type }) => type === tokTypes.name);
  return code.replace(astral, (character, at: number) =>
    names.some(({ start, end }) => start <= at && at < end)
      ? `\\u{${character.codePointAt(0)?.toString(16)}}`
      : character,
  );
}

/** Turns modern statements into one ES5 function expression, which every Hermes runs with the right scoping. */
export async function lowerToFunction(code: string): Promise<string> {
  try {
    const source = `var __lowered = ${/\bawait\b/.test(code) ? 'async ' : ''}function (require) {${asFunctionBody(code)}\n};`;
    const lowered = await transform(source, {
      swcrc: false,
      configFile: false,
      isModule: false,
      jsc: { target: 'es5' },
    });
    // The wrapper keeps SWC's helpers out of the app's globals.
    return `(function(){${escapeNames(lowered.code)}\nreturn __lowered})()`;
  } catch (cause) {
    if (hasCode(cause, 'too_complex')) throw cause;
    throw new ToolError('syntax_error', `The code does not parse: ${messageOf(cause)}`, {
      hint: 'Send plain JavaScript (no types, JSX or import). Nothing was run.',
      cause,
    });
  }
}
