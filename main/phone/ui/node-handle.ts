import type { ShadowNode } from './view.ts';

/** Returns the object that it is given, so that a subclass can put a private field on a plain object. */
class Existing {
  constructor(object: object) {
    return object;
  }
}

/** A private field is as hidden as a WeakMap's entry, and much cheaper for the thousands of nodes that a render makes. */
class Link extends Existing {
  readonly #node: ShadowNode;

  constructor(handle: NodeHandle, node: ShadowNode) {
    super(handle);
    this.#node = node;
  }

  static follow = (handle: NodeHandle): ShadowNode => (handle as unknown as Link).#node;
}

/** What the app holds of a node. As on a device, it leads to nothing of the native side, and cannot be forged. */
export interface NodeHandle {
  /** How react-native-worklets tells a native object, which it passes on as it is instead of copying it. */
  REANIMATED_MAGIC_KEY: true;
}

export const handleOf = (node: ShadowNode): NodeHandle =>
  new Link({ REANIMATED_MAGIC_KEY: true }, node) as unknown as NodeHandle;

export const nodeOf = Link.follow;
