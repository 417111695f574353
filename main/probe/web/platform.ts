import type { HostPlatform } from '../screen/host-tree.ts';
import { frameOf, keyOf, viewport } from './dom.ts';

/** React DOM's host views are elements, which the browser measures. */
export const webPlatform = (): HostPlatform => ({
  screen: viewport(),
  keyOf: ({ stateNode }) => (stateNode instanceof Element ? keyOf(stateNode) : ''),
  measure: ({ stateNode }) => (stateNode instanceof Element ? frameOf(stateNode) : undefined),
});
