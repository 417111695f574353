// The conformance suite imports fs.globSync, which Node 20 lacks, and does not call it in server mode.
require('node:fs').globSync ??= () => {
  throw new Error('fs.globSync needs Node 22.');
};
