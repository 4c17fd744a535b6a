// The modes of `pipeline topics`, in the order of their flags in `--help`. A new mode is one file and one line.

import { accuracyMode } from './accuracy.ts';
import { discover } from './discover.ts';
import { fromNotice } from './from-notice.ts';
import { learnMode } from './learn.ts';
import type { TopicsMode } from './mode.ts';
import { move } from './move.ts';

export const TOPICS_MODES: readonly TopicsMode[] = [move, fromNotice, discover, learnMode, accuracyMode];
