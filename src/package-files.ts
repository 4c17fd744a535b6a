// Finds files that ship with the package. This file and its bundled copy are both one folder down.

import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const packageFile = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const packageVersion = (): string =>
  (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }).version;
