const { realpathSync } = require('node:fs');
const path = require('node:path');
const { getDefaultConfig, mergeConfig } = require('@react-native/metro-config');

// A working copy of this app may link to packages that are installed elsewhere.
module.exports = mergeConfig(getDefaultConfig(__dirname), {
  watchFolders: [realpathSync(path.join(__dirname, 'node_modules'))],
});
