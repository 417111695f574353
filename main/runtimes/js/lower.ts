import { transformSync } from '@swc/core';
import { parse, type Program } from 'acorn';
import { messageOf, ToolError } from '../../base/errors.ts';

const parseBody = (code: string): Program =>
  parse(code, { ecmaVersion: 'latest', allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true });

/** As in a browser console, `{a: 1}` is an object and the last expression is the result. */
function asFunctionBody(code: string): string {
  if (code.trimStart().startsWith('{')) {
    try {
      const wrapped = `(${code.trimEnd().replace(/;$/, '')}\n)`;
      parseBody(wrapped);
      return `return ${wrapped}`;
    } catch {
      // It is a block, then.
    }
  }
  const last = parseBody(code).body.findLast(({ type }) => type !== 'EmptyStatement');
  return last?.type === 'ExpressionStatement' ? `${code.slice(0, last.start)};return ${code.slice(last.start)}` : code;
}

/** Turns modern statements into one ES5 function expression, which every Hermes runs with the right scoping. */
export function lowerToFunction(code: string): string {
  try {
    const source = `var run = ${/\bawait\b/.test(code) ? 'async ' : ''}function (require) {${asFunctionBody(code)}\n};`;
    const lowered = transformSync(source, { swcrc: false, configFile: false, isModule: false, jsc: { target: 'es5' } });
    // The wrapper keeps SWC's helpers out of the app's globals.
    return `(function(){${lowered.code}\nreturn run})()`;
  } catch (cause) {
    throw new ToolError('syntax_error', `The code does not parse: ${messageOf(cause)}`, {
      hint: 'Send plain JavaScript (no types, JSX or import). Nothing was run.',
      cause,
    });
  }
}
