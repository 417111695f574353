/** What a project's packages declare of their Android side. It is plain data, and is cached as JSON. */
export interface Manifest {
  packages: Record<string, NativePackage>;
  /** The project's dependencies that are not installed. */
  absent: string[];
  /** What could not be read, and is left out. */
  skipped: { package: string; problem: string }[];
}

export interface InstalledPackage {
  version: string;
  folder: string;
}

export interface NativePackage extends InstalledPackage, Declarations {
  /** It builds C++ of its own, and so can put functions straight into the app's global. */
  hasCpp: boolean;
}

/** Each table is by native name. */
export interface Declarations {
  modules: Record<string, ObjectSpec>;
  expoModules: Record<string, ExpoModuleSpec>;
  /** Nitro's objects, by their type. */
  hybridTypes: Record<string, ObjectSpec>;
  /** The type of each that JS can create by name. */
  hybridObjects: Record<string, string>;
  views: Record<string, ViewSpec>;
}

export interface MethodSpec {
  /** An `event` method takes a listener and answers with its subscription. */
  gives: 'nothing' | 'value' | 'event' | { hybridType: string };
  isAsync: boolean;
}

export type Literal = string | number | boolean;

export interface ObjectSpec {
  methods: Record<string, MethodSpec>;
  /** Only those whose value stands in the source. */
  constants: Record<string, Literal>;
  properties: string[];
}

export interface ExpoModuleSpec extends ObjectSpec {
  classes: Record<string, ObjectSpec & { statics: Record<string, MethodSpec> }>;
  /** What a ref to one of its views can do. */
  viewMethods: Record<string, MethodSpec>;
}

export interface ViewSpec {
  /** The type of each prop, by which React Native knows a colour. */
  props: Record<string, string>;
  /** Such as `onLoad`. */
  events: string[];
}

export const emptyObject = (): ObjectSpec => ({ methods: {}, constants: {}, properties: [] });
