#!/usr/bin/env bash
# Builds the sample shop as a native app, and drives it on one emulator or simulator that the caller names.
# Usage: run.sh android SERIAL | run.sh ios UDID
set -euo pipefail
platform=$1
device=$2
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
export APPGLASS_HOME=$work/home APPGLASS_PORT=0 APPGLASS_METRO_PORTS=8081 APPGLASS_DEVICES=$platform
appglass() { node "$root/dist/cli.js" "$@"; }
started=()
trap 'kill "${started[@]}"' EXIT

(cd "$root" && npm ci)
cd "$work"
npx --yes @react-native-community/cli@20 init GlassShop --version 0.86.3 --skip-git-init --install-pods false
cd GlassShop
cp -R "$root"/resources/sample-app/{src,api,index.js} .
npm install @react-navigation/native@7 @react-navigation/native-stack@7 react-native-screens@4 @reduxjs/toolkit@2 react-redux@9

node api/server.mjs 4010 &
started+=($!)
env -u CI node node_modules/react-native/cli.js start --no-interactive &
started+=($!)
node "$root/dist/cli.js" serve &
started+=($!)

if [ "$platform" = android ]; then
  adb -s "$device" reverse tcp:4010 tcp:4010
  npx react-native run-android --device "$device" --no-packager --active-arch-only
else
  (cd ios && pod install)
  npx react-native run-ios --udid "$device" --no-packager
fi

appglass flow run --device "$device" "$root/e2e/real-device/shop.yaml"
appglass doctor --device "$device"
