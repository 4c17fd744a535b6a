// What every action is given: a workspace's folders, settings and environment.

import type { Environment } from '../config/environment.ts';
import type { Settings } from '../config/settings.ts';
import type { Layout } from './layout.ts';

export interface Context {
  readonly layout: Layout;
  readonly config: Settings;
  readonly environment: Environment;
  /** Makes the config quick to load next time. Only a writer may call it. */
  readonly rememberConfig: () => void;
}
