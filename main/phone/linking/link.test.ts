import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { link } from './link.ts';

function project(files, dependencies = {}) {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'appglass-link-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const folder = path.join(root, 'app');
  const cache = path.join(root, 'cache');
  function write(more) {
    for (const [name, content] of Object.entries(more)) {
      mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      writeFileSync(path.join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
    }
  }
  write({ 'package.json': { dependencies }, ...files });
  return { folder, cache, write, link: () => link(folder, cache) };
}

/** The files of one installed package. Those with no folder of their own are its Android sources. */
const installed = (files, name = 'acme', json = {}) => ({
  [`node_modules/${name}/package.json`]: { version: '1.0.0', ...json },
  ...Object.fromEntries(
    Object.entries(files).map(([file, text]) => [
      `node_modules/${name}/${/^\w+\.(kt|java)$/.test(file) ? 'android/src/main/java/' : ''}${file}`,
      text,
    ]),
  ),
});

const declaredBy = (files) => project(installed(files)).link().packages.acme;
const results = (methods) =>
  Object.fromEntries(Object.entries(methods).map(([name, { gives, isAsync }]) => [name, isAsync ? [gives] : gives]));
const oldStyle = (name, body = '') =>
  `class M : ReactContextBaseJavaModule(it) {\n override fun getName() = "${name}"\n ${body} }`;

test('an old-style module has its methods, and the constants that stand in its source', () => {
  const { modules } = declaredBy({
    'Names.java': 'class Names { static final String MODULE = "Acme"; static final String KEY = "limit"; }',
    'AcmeModule.java': `class AcmeModule extends ReactContextBaseJavaModule {
      public String getName() { return Names.MODULE; }
      public Map getConstants() { map.put(Names.KEY, 5); map.put("path", folder.getPath()); map.put("a", 1); map.put("a", 2); }
      // @ReactMethod public void retired() {}
      @ReactMethod public void log(String text /* ) Promise */) { print("}"); }
      @ReactMethod @SuppressWarnings("unused") public void flush(Promise promise) {}
      @ReactMethod public void count(final Promise promise) {}
      @ReactMethod public void size(Callback done) {}
      @ReactMethod public void start(Callback done) {}
      @ReactMethod public void unheardOf(Promise promise) {}
      @ReactMethod(isBlockingSynchronousMethod = true) public int now() {}
    }`,
    'callbacks.js': 'const size = () => new Promise((resolve) => Acme.size(resolve)); Acme.start(() => {});',
    'index.js': 'async function sync() { await Acme.flush(); const all = await Acme.count(); Acme.count(); }',
  });
  expect(results(modules.Acme.methods)).toEqual({
    log: 'nothing',
    flush: ['nothing'],
    count: ['value'],
    size: 'value',
    start: 'nothing',
    unheardOf: ['value'],
    now: 'value',
  });
  expect(modules.Acme.constants).toEqual({ limit: 5 });
});

test("a module may have its name and methods from a base class, even another package's", () => {
  const base =
    'class Base extends ReactContextBaseJavaModule { public String getName() { return "Acme" + word + "Module"; } @ReactMethod public void stop() {} }';
  const pay =
    'class Pay extends Base { static final String WORD = "Pay"; Pay(Context context) { super(context, WORD); } @ReactMethod public void pay() {} }';
  const { core, acme } = project({
    ...installed({ 'Base.java': base }, 'core'),
    ...installed({ 'Pay.java': pay }, 'acme', { peerDependencies: { core: '1' } }),
  }).link().packages;
  expect([core.modules, Object.keys(acme.modules)]).toEqual([{}, ['AcmePayModule']]);
  expect(Object.keys(acme.modules.AcmePayModule.methods)).toEqual(['stop', 'pay']);
});

test('a view manager has its props and events', () => {
  const { views } = declaredBy({
    'Manager.kt': `class Manager : SimpleViewManager<Dial>() {
      override fun getName() = NAME
      override fun getExportedCustomDirectEventTypeConstants() = mapOf("topTurn" to mapOf("registrationName" to "onTurn"))
      @ReactProp(name = "tint", customType = "Color") fun setTint() {}
      @ReactPropGroup(names = ["low", "high"]) fun setLimit() {}
      companion object {
        const val NAME = "AcmeDial"
      }
    }`,
  });
  expect(views).toEqual({ AcmeDial: { props: { tint: 'Color', low: 'mixed', high: 'mixed' }, events: ['onTurn'] } });
});

test('an Expo module has its functions, classes and view, each in its own scope', () => {
  const { expoModules, views } = declaredBy({
    'expo-module.config.json': { platforms: ['apple', 'android'] },
    'PlayerModule.kt': `class PlayerModule : Module() {
      override fun definition() = ModuleDefinition {
        Name("AcmePlayer")
        Constant("maxVolume") { 11 }
        Constant("folder") { context.filesDir }
        Function("reset") { store.clear() }
        AsyncFunction("load") Coroutine { url: String -> Function("inner") { } }
        AsyncFunction("ask") { promise: Promise -> helper(promise); other.resolve() }
        AsyncFunction("tell") { promise: Promise -> promise.resolve() }
        Class(Player::class) {
          Property("volume").get { it.volume }
          StaticFunction("count") { all.size }
          Function("play") { player: Player -> player.play() }
        }
        View(PlayerView::class) {
          Name("PlayerView")
          Events("onReady")
          Prop("player") { view, player -> }
          AsyncFunction<Unit>("expand") { view -> }
        }
      }
    }`,
    'src/types.ts':
      'declare class M { reset(): void; load(url: string): Promise<Track>; play: () => void; count(): void | number }',
  });
  const { methods, constants, classes, viewMethods } = expoModules.AcmePlayer;
  expect(results(methods)).toEqual({ reset: 'nothing', load: ['value'], ask: ['value'], tell: ['nothing'] });
  expect(constants).toEqual({ maxVolume: 11 });
  expect([results(classes.Player.methods), results(classes.Player.statics), classes.Player.properties]).toEqual([
    { play: 'nothing' },
    { count: 'value' },
    ['volume'],
  ]);
  expect(results(viewMethods)).toEqual({ expand: ['nothing'] });
  expect(views).toEqual({ ViewManagerAdapter_AcmePlayer: { props: { player: 'mixed' }, events: ['onReady'] } });
});

test("a Nitro object has its own members and its parent's", () => {
  const shared = 'nitrogen/generated/shared/c++/Hybrid';
  const { hybridObjects, hybridTypes } = declaredBy({
    'android/CMakeLists.txt': '',
    'nitrogen/generated/android/AcmeOnLoad.cpp':
      'registerHybridObjectConstructor(\n"Maker",\n[]() { return JHybridFactorySpecImpl::create(); });',
    [`${shared}BaseSpec.hpp`]: 'virtual double getSize() = 0;',
    [`${shared}BaseSpec.cpp`]: 'registerHybridGetter("size", &HybridBaseSpec::getSize);',
    [`${shared}FactorySpec.hpp`]: `class HybridFactorySpec: public virtual HybridBaseSpec {
      virtual void stop() = 0;
      virtual std::shared_ptr<Promise<bool>> ask() = 0;
      virtual std::shared_ptr<HybridBaseSpec> make(double size) = 0;`,
    [`${shared}FactorySpec.cpp`]: ['stop', 'ask', 'make']
      .map((name) => `registerHybridMethod("${name}", &HybridFactorySpec::${name});`)
      .join('\n'),
  });
  expect(hybridObjects).toEqual({ Maker: 'Factory' });
  expect(results(hybridTypes.Factory.methods)).toEqual({
    stop: 'nothing',
    ask: ['value'],
    make: { hybridType: 'Base' },
  });
  expect(hybridTypes.Factory.properties).toEqual(['size']);
});

test('a package that cannot be read is named and skipped, and one that is not installed is named', () => {
  const manifest = project(
    {
      ...installed({ 'M.kt': oldStyle('Broken', '@ReactMethod fun cut(a: Int') }, 'broken'),
      ...installed({ 'M.kt': oldStyle('Whole') }, '@acme/whole'),
      'node_modules/garbled/package.json': '{',
    },
    { broken: '1', gone: '1' },
  ).link();
  expect(manifest.skipped).toEqual([
    { package: 'garbled', problem: 'its package.json is not valid JSON' },
    { package: 'broken', problem: 'M.kt:3: a bracket is not closed' },
  ]);
  expect([
    manifest.packages.broken.modules,
    Object.keys(manifest.packages['@acme/whole'].modules),
    manifest.absent,
  ]).toEqual([{}, ['Whole'], ['gone']]);
});

test("a dependency's dependency is found where only that one can see it", () => {
  const app = project(
    {
      ...installed({}, '.store/node_modules/outer', { dependencies: { inner: '1' } }),
      ...installed({ 'M.kt': oldStyle('Inner') }, '.store/node_modules/inner'),
    },
    { outer: '1' },
  );
  symlinkSync(
    path.join(app.folder, 'node_modules/.store/node_modules/outer'),
    path.join(app.folder, 'node_modules/outer'),
    'junction',
  );
  expect(Object.keys(app.link().packages.inner.modules)).toEqual(['Inner']);
});

test("the cache lasts until an install or an edit of the app's own native code", () => {
  const app = project(installed({ 'M.kt': oldStyle('First') }));
  const names = () => Object.values(app.link().packages).flatMap(({ modules }) => Object.keys(modules));
  expect(names()).toEqual(['First']);
  app.write({ 'node_modules/acme/android/src/main/java/M.kt': oldStyle('Second') });
  expect(names()).toEqual(['First']);
  app.write({ 'yarn.lock': 'changed' });
  expect(names()).toEqual(['Second']);
  app.write(installed({ 'M.kt': oldStyle('Added') }, 'added'));
  expect(names()).toEqual(['Second', 'Added']);
  app.write({ 'android/app/src/M.kt': oldStyle('Own') });
  expect(names()).toContain('Own');
  app.write({ 'android/app/src/M.kt': oldStyle('Edited') });
  expect(names()).toContain('Edited');
  writeFileSync(path.join(app.cache, readdirSync(app.cache)[0]), '{"stamps"');
  expect(names()).toContain('Edited');
});
