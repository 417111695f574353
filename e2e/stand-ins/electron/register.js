// `node --import` this file, and `electron` is the stand-in beside it.
import { register } from 'node:module';

register('./resolve.js', import.meta.url);
