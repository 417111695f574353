import { expect, test } from 'vitest';
import { stopPosition, type Engine } from './stop-position.ts';
import { parseCompiled, walk } from './syntax.ts';

/** The statement, with a bar where the engine is asked to stop. */
function marked(statement: string, engine: Engine, keyword = 'function'): string | undefined {
  const visits = [...walk(parseCompiled(`${keyword} work() {\n${statement}\n}`))];
  const visit = visits.find(({ parent }) => parent?.node.type === 'BlockStatement');
  const column = visit && stopPosition(visit, false, engine)?.columnNumber;
  return column === undefined ? undefined : `${statement.slice(0, column)}|${statement.slice(column)}`;
}

// Each of these was checked on Hermes V1 to stop once, before the statement's first call.
test.each(['return |f(6);', 'if (|f(5) && q) g();', 'a = |o.f(3);', 'throw |f(1);', '|var k = 5;', 'this.f|(0);'])(
  'Hermes stops at %s',
  (expected) => expect(marked(expected.replace('|', ''), 'hermes-v1')).toBe(expected),
);

test.each(['var a = yield f|(1);', 'var a = yield (0, o|.f)(1);', 'o.y |= q;', '|return q;'])(
  'in a generator, Hermes V1 stops at %s',
  (expected) => expect(marked(expected.replace('|', ''), 'hermes-v1', 'function*')).toBe(expected),
);

test.each(['done = true;', 'if (!q) f();', 'f(yield q);'])(
  'in a generator, no stop at %s can be trusted',
  (statement) => expect(marked(statement, 'hermes-v1', 'function*')).toBeUndefined(),
);

test('V8 stops at the start of a statement', () => {
  expect(marked('if (q) f();', 'other')).toBe('|if (q) f();');
});
