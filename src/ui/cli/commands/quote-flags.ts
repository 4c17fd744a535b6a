// The flags that say how a passage is quoted and cited.

import type { Option } from 'commander';
import { CITE_OPTION, QUOTE_OPTIONS } from '../../search-options.ts';
import { flagFor } from './query-flags.ts';

export const citeFlag = (): Option => flagFor(CITE_OPTION);

export const quoteFlags = (): Option[] => QUOTE_OPTIONS.map(flagFor);
