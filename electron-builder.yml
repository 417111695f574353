appId: dev.appglass.desktop
productName: Appglass
executableName: appglass
icon: resources/icons/icon.png
directories:
  output: release
  buildResources: resources/build

files:
  - LICENSE
  - dist
  - resources/{dart,guides,icons,sample-app,skill}/**
  - '!resources/sample-app/node_modules'
  - '!{dist,resources}/**/{.*,*.log}'
  - '!**/*.map'
  # These libraries are bundled into dist, so only their licences are kept.
  - '!node_modules/{zod,@modelcontextprotocol/sdk,@yume-chan/*,hono,ajv,zod-to-json-schema}/**/*.{js,cjs,mjs,ts,cts,mts}'
  # Text is drawn in upright WOFF2 faces, OCR uses one model and no browser builds, and node-pty only its prebuilt binaries.
  - '!node_modules/@fontsource/**/*{.css,.woff,-italic.woff2}'
  - '!node_modules/@tesseract.js-data/eng/4.0.0'
  - '!node_modules/tesseract.js-core/*.wasm.js'
  - '!node_modules/node-pty/{src,third_party,deps}'

# Native code cannot load from the archive, and other programs cannot read from it.
asarUnpack:
  - resources/**
  - node_modules/node-pty/**
  - node_modules/sharp/**
  - node_modules/@img/**
  - node_modules/@napi-rs/**
  - node_modules/@swc/core-*/**
  - node_modules/@fontsource/**
  - node_modules/@tesseract.js-data/**
  - node_modules/tesseract.js-core/**

# Every native module here uses Node-API, so none is built for Electron.
npmRebuild: false

electronFuses:
  # The stdio bridge, the virtual phone and the demo's Metro are this same binary, run as Node.
  runAsNode: true
  enableCookieEncryption: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Setting fuses breaks the binary's signature, and Apple silicon runs nothing without one.
  resetAdHocDarwinSignature: true

fileAssociations:
  - ext: appglass
    name: Appglass trace
    role: Viewer

# A system's `files` is a list by itself. If it only excluded, it would start from the whole checkout.
mac:
  category: public.app-category.developer-tools
  target: [dmg, zip]
  hardenedRuntime: true
  entitlements: resources/build/entitlements.mac.plist
  entitlementsInherit: resources/build/entitlements.mac.plist
  files: [package.json, '!node_modules/node-pty/prebuilds/{win32,linux}-*']

win:
  target: [nsis]
  files: [package.json, '!node_modules/node-pty/prebuilds/{darwin,linux}-*']

linux:
  category: Development
  # An AppImage is mounted at a new path on each run, so an agent's settings could not name its bridge.
  target: [tar.gz]
  files: [package.json, '!node_modules/node-pty/prebuilds/{darwin,win32}-*']
