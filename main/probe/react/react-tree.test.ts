import { expect, test } from 'vitest';
import { ReactTree } from './react-tree.ts';

test("the roots of a renderer that makes no views, such as Skia's, are left out", () => {
  const names = ['react-native-renderer', 'react-native-skia', undefined];
  const hook = {
    renderers: new Map(names.map((rendererPackageName, id) => [id, { rendererPackageName }])),
    getFiberRoots: (id) => new Set([{ current: `root ${id}` }]),
  };
  const tree = new ReactTree({ __REACT_DEVTOOLS_GLOBAL_HOOK__: hook }, { set() {} });
  expect(tree.roots()).toEqual(['root 0']);
});
