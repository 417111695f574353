import type { AnyNode } from 'acorn';

const isNode = (value: unknown): value is AnyNode => typeof value === 'object' && value !== null && 'type' in value;

/** How deep a regular expression's groups go. Escapes and character classes hold no groups. */
function groupDepth(pattern: string): number {
  let [depth, deepest] = [0, 0];
  for (const [token] of pattern.matchAll(/\\.|\[(?:\\.|[^\]\\])*\]|[()]/gs)) {
    if (token === '(') deepest = Math.max(deepest, ++depth);
    if (token === ')') depth--;
  }
  return deepest;
}

/** The levels of a syntax tree. It does not recurse, because a chain such as `a.b.c` can be any length. */
export function depthOf(root: AnyNode): number {
  let deepest = 0;
  for (let level = [root], depth = 1; level.length; depth++) {
    for (const node of level)
      deepest = Math.max(deepest, depth + (node.type === 'Literal' ? groupDepth(node.regex?.pattern ?? '') : 0));
    level = level.flatMap((node) => Object.values(node).flat().filter(isNode));
  }
  return deepest;
}
