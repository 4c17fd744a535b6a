// Finds files that ship with the package. This file and its bundled copy are both one folder down.

import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const packageFile = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const packageText = (path: string): string => readFileSync(packageFile(path), 'utf8');

export const packageVersion = (): string =>
  (JSON.parse(packageText('package.json')) as { version: string }).version;
