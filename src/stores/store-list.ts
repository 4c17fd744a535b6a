// Every store. Builds, `clean` and `verify` read this list, and name no store themselves.

import type { StoreKind } from './base/store-kind.ts';
import { bib } from './bib/kind.ts';
import { groups } from './groups/kind.ts';
import { index } from './index/kind.ts';
import { suggestions } from './suggestions/kind.ts';
import { vectors } from './vectors/kind.ts';

export const STORES: readonly StoreKind[] = [bib, index, groups, suggestions, vectors];
