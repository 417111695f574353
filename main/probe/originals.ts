// The build puts these in place of the globals of the same names, in every file of the probe.
// An app that replaces one of those globals later therefore does not replace the probe's.
export const { Map, Set, WeakMap, WeakSet, Promise } = globalThis;
