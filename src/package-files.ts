// Finds files that ship with the package. This file and its bundled copy are both one folder down.

import { fileURLToPath } from 'node:url';

export const packageFile = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
