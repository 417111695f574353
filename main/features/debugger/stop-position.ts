// Where an engine must be asked to stop, for the stop to come once, just before a statement or a call runs.
import type { AnyNode } from 'acorn';
import type { Greeting } from '../../../shared/probe/lifecycle.ts';
import type { Position } from '../../runtimes/js/debugging/scripts.ts';
import { ancestry, childrenOf, endOf, isFunction, startOf, type Visit } from './syntax.ts';

export type Engine = Greeting['engine'];

/** The parts of a node that are sure to be evaluated, in that order. */
function evaluatedParts(node: AnyNode): (AnyNode | null | undefined)[] {
  switch (node.type) {
    case 'IfStatement':
    case 'WhileStatement':
    case 'ConditionalExpression':
      return [node.test];
    case 'ForInStatement':
    case 'ForOfStatement':
      return [node.right];
    case 'ForStatement':
    case 'VariableDeclarator':
      return [node.init];
    case 'SwitchStatement':
      return [node.discriminant];
    case 'LogicalExpression':
      return [node.left];
    case 'AssignmentExpression':
      if (node.operator !== '=') return [node.left];
      return [node.left.type === 'MemberExpression' ? node.left.object : undefined, node.right];
    case 'MemberExpression':
      return [node.object];
    case 'CallExpression':
      // Reading a method is part of its call.
      return [node.callee.type === 'MemberExpression' ? node.callee.object : node.callee, ...node.arguments];
    case 'Property':
      return [node.value];
    case 'BreakStatement':
    case 'ContinueStatement':
    case 'ClassExpression':
      return [];
    default:
      return isFunction(node) ? [] : childrenOf(node).sort((a, b) => a.start - b.start);
  }
}

/** The nodes that are sure to run, in the order in which they finish. */
function inRunningOrder(root: AnyNode): AnyNode[] {
  const backwards: AnyNode[] = [];
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    backwards.push(node);
    for (const part of evaluatedParts(node)) if (part) waiting.push(part);
  }
  return backwards.reverse();
}

const operatorAfter = (node: AnyNode): Position => ({ ...endOf(node), columnNumber: endOf(node).columnNumber + 1 });

/** The position that Hermes gives to the instruction of an operation, and to no other. */
function operationAt(node: AnyNode): Position | undefined {
  if (node.type === 'MemberExpression') return endOf(node.object);
  if (node.type === 'CallExpression' || node.type === 'NewExpression') return endOf(node.callee);
  if (node.type === 'AssignmentExpression' && node.left.type === 'MemberExpression') return operatorAfter(node.left);
  return node.type === 'ReturnStatement' || node.type === 'ThrowStatement' ? startOf(node) : undefined;
}

/** Hermes gives a statement's own position to instructions that run after it, so it stops at the first thing that is read. */
function inHermes(root: AnyNode): Position {
  for (const node of inRunningOrder(root)) {
    const at = node.type === 'Identifier' && node.name !== 'undefined' ? startOf(node) : operationAt(node);
    if (at) return at;
  }
  return startOf(root);
}

/**
 * Hermes V1 rewrites a function that can wait, and gives the position of a variable to instructions in other branches.
 * A stop there could come when its line does not run, so only a call, a property or a return before the first wait will do.
 */
function inHermesGenerator(root: AnyNode): Position | undefined {
  for (const node of inRunningOrder(root)) {
    if (node.type === 'YieldExpression' || node.type === 'AwaitExpression') return undefined;
    const at = operationAt(node);
    if (at) return at;
  }
  return undefined;
}

/** V8 stops at the start of a statement, and for a call at the name that is called. */
function inV8(node: AnyNode, isCall: boolean): Position {
  if (!isCall || node.type !== 'CallExpression') return startOf(node);
  const { callee } = node;
  if (callee.type === 'MemberExpression') return startOf(callee.property);
  return callee.type === 'Identifier' ? startOf(callee) : endOf(callee);
}

/** Undefined where no stop could be trusted. */
export function stopPosition({ node, parent }: Visit, isCall: boolean, engine: Engine): Position | undefined {
  if (engine === 'other') return inV8(node, isCall);
  const owner = [...ancestry(parent)].find(isFunction);
  return engine === 'hermes-v1' && (owner?.generator || owner?.async) ? inHermesGenerator(node) : inHermes(node);
}
