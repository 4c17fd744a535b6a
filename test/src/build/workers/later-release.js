// Makes the command line that loads it behave as a release with another version of the OCR rule.

import { register } from 'node:module';
import { isMainThread } from 'node:worker_threads';
import { rewriteDist } from '../../../support/rewrite-dist.js';

export const load = rewriteDist((source) => source.replace(/\bOCR_VERSION = \d+/, 'OCR_VERSION = 99'));

if (isMainThread) register(import.meta.url);
