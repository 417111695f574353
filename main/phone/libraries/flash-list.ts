import { plainViews } from '../ui/widgets/index.ts';
import type { Library } from './library.ts';

/** Version 2 has no native code. In version 1, JS places the cells, and native code only closes gaps while it catches up. */
export const flashList: Library = {
  package: '@shopify/flash-list',
  versions: '1',
  widgets: plainViews('AutoLayoutView', 'CellContainer'),
};
