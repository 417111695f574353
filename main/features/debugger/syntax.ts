// Walking the syntax tree of compiled code.
import { parse, type AnyNode, type Function as FunctionNode, type Identifier, type Pattern, type Program } from 'acorn';
import type { Position } from '../../runtimes/js/debugging/scripts.ts';

export const parseCompiled = (code: string): Program => parse(code, { ecmaVersion: 'latest', locations: true });

const isNode = (value: unknown): value is AnyNode => typeof value === 'object' && value !== null && 'type' in value;

export const childrenOf = (node: AnyNode): AnyNode[] => Object.values(node).flat().filter(isNode);

export const isFunction = (node: AnyNode): node is AnyNode & FunctionNode => node.type.includes('Function');

const toPosition = ({ line, column }: { line: number; column: number } = { line: 1, column: 0 }): Position => ({
  lineNumber: line - 1,
  columnNumber: column,
});
export const startOf = (node: AnyNode): Position => toPosition(node.loc?.start);
export const endOf = (node: AnyNode): Position => toPosition(node.loc?.end);

export interface Visit {
  node: AnyNode;
  parent?: Visit;
}

/** Every node, each before its children. It does not recurse, because a chain such as `a + b + c` can be any length. */
export function* walk(root: AnyNode): Generator<Visit> {
  const waiting: Visit[] = [{ node: root }];
  for (let visit = waiting.pop(); visit; visit = waiting.pop()) {
    yield visit;
    for (const node of childrenOf(visit.node).reverse()) waiting.push({ node, parent: visit });
  }
}

/** From the node outwards. */
export function* ancestry(start: Visit | undefined): Generator<AnyNode> {
  for (let visit = start; visit; visit = visit.parent) yield visit.node;
}

/** The identifiers that stand for variables, and not for properties. */
export function variablesIn(root: AnyNode): Identifier[] {
  return [...walk(root)].flatMap(({ node, parent }) => {
    const owner = parent?.node;
    const isProperty =
      (owner?.type === 'MemberExpression' && owner.property === node && !owner.computed) ||
      (owner?.type === 'Property' && owner.key === node && !owner.computed && !owner.shorthand);
    return node.type === 'Identifier' && !isProperty ? [node] : [];
  });
}

/** The variables that a parameter or a declaration makes. */
export function boundBy(pattern: Pattern | null | undefined): Identifier[] {
  if (pattern?.type === 'Identifier') return [pattern];
  if (pattern?.type === 'AssignmentPattern') return boundBy(pattern.left);
  if (pattern?.type === 'RestElement') return boundBy(pattern.argument);
  if (pattern?.type === 'ArrayPattern') return pattern.elements.flatMap(boundBy);
  if (pattern?.type !== 'ObjectPattern') return [];
  return pattern.properties.flatMap((property) => boundBy(property.type === 'Property' ? property.value : property));
}

/** Gives variables of ES5 code other names. */
export function renameVariables(code: string, names: Map<string, string>): string {
  if (!names.size) return code;
  return variablesIn(parseCompiled(code))
    .sort((a, b) => b.start - a.start)
    .reduce((text, { name, start, end }) => text.slice(0, start) + (names.get(name) ?? name) + text.slice(end), code);
}
