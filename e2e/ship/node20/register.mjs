// The conformance suite imports fs.globSync, which Node 20 lacks, and does not call it when it checks a server.
import { register } from 'node:module';

register('./hooks.mjs', import.meta.url);
