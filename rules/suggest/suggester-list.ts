// Every suggester that the `suggest` rule calls. A new one is one file and one line here.

import { learnedSuggester } from './learned.ts';
import { noticeSuggester } from './notice.ts';
import { querySuggester } from './query.ts';
import type { Suggester } from './suggester.ts';

export const SUGGESTERS: readonly Suggester[] = [querySuggester, noticeSuggester, learnedSuggester];
