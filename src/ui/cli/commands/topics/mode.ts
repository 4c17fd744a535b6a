// What a mode of `pipeline topics` is: a flag that makes the command do something other than count.

import type { Option } from 'commander';
import type { CommandSpec } from '../command.ts';

export interface TopicsMode<Flags = never> extends Pick<CommandSpec<Flags>, 'examples' | 'run'> {
  /** The flag that picks the mode, such as `--learn`. */
  readonly flag: Option;
  /** The other flags that the mode takes. Where two modes name the same flag, the first describes it. */
  readonly options?: readonly Option[];
}
