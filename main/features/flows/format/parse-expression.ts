import { parseExpressionAt, type Expression, type PrivateIdentifier } from 'acorn';
import { ToolError } from '../../../base/errors.ts';
import { cut } from '../../../base/text.ts';

export type Value = string | number | boolean | undefined;
export type Operand = { variable: string } | { literal: Value };

/** An expression with its names and literals taken out, so that none of a flow's own text is ever run. */
export interface ParsedExpression {
  /** Only operators, brackets and the names that `operandName` gives. */
  code: string;
  operands: Operand[];
  /** True when it is one operand and no operator. */
  isPlain: boolean;
}

const MAX_EXPRESSION_CHARS = 500;
const UNARY = ['!', '-', 'typeof'];
const BINARY = ['===', '!==', '==', '!=', '<', '<=', '>', '>=', '+', '-', '*', '&&', '||', '??'];
const MAESTRO_VARIABLE = /^maestro\.(copiedText|platform)$/;

export const operandName = (index: number): string => `operand${index}`;

const unsupported = (source: string) =>
  new ToolError('bad_flow', `\${${cut(source, 60)}} is a script, and scripts are not supported.`, {
    hint: 'Use variables, literals, comparisons, + - * ! && || and ?:. Write \\${ for the characters themselves.',
  });

function treeOf(source: string): Expression {
  if (source.length > MAX_EXPRESSION_CHARS) throw unsupported(source);
  try {
    const tree = parseExpressionAt(source, 0, { ecmaVersion: 2020, preserveParens: true });
    if (!source.slice(tree.end).trim()) return tree;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  throw unsupported(source);
}

/**
 * Parses what is inside `${…}`, and runs nothing. Calls, properties and objects are refused: `node:vm` has no memory
 * limit, and its timeout cannot stop a built-in function such as `Array.prototype.fill`.
 */
export function parseExpression(source: string): ParsedExpression {
  const operands: Operand[] = [];
  const take = (operand: Operand) => operandName(operands.push(operand) - 1);

  function print(node: Expression | PrivateIdentifier): string {
    const text = source.slice(node.start, node.end);
    if (node.type === 'Identifier' || MAESTRO_VARIABLE.test(text)) return take({ variable: text });
    // `null` stands for no value, so that `NAME === null` holds for a variable that is not set.
    if (node.type === 'Literal' && !node.regex && !node.bigint)
      return take({ literal: (node.value ?? undefined) as Value });
    if (node.type === 'ParenthesizedExpression') return print(node.expression);
    if (node.type === 'UnaryExpression' && UNARY.includes(node.operator))
      return `(${node.operator} ${print(node.argument)})`;
    if ((node.type === 'BinaryExpression' || node.type === 'LogicalExpression') && BINARY.includes(node.operator))
      return `(${print(node.left)} ${node.operator} ${print(node.right)})`;
    if (node.type === 'ConditionalExpression')
      return `(${print(node.test)} ? ${print(node.consequent)} : ${print(node.alternate)})`;
    throw unsupported(source);
  }

  const code = print(treeOf(source));
  return { code, operands, isPlain: code === operandName(0) };
}
