// Preloaded into the peer: a fetch for anything but loopback fails at once.
const { fetch } = globalThis;
globalThis.fetch = (input, init) =>
  ['127.0.0.1', 'localhost', '[::1]'].includes(new URL(input.url ?? input).hostname)
    ? fetch(input, init)
    : Promise.reject(new TypeError('fetch failed'));
