export const resolve = (specifier, context, next) =>
  next(
    specifier === 'fs' && context.parentURL.includes('conformance/dist')
      ? new URL('./fs.mjs', import.meta.url).href
      : specifier,
    context,
  );
