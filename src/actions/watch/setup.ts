// One reading of the config, the environment and the targets: all that a round needs besides the disk.

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ruleSetIn } from '../../build/session/rule-list.ts';
import {
  configuredFiles,
  isFileTarget,
  type PullSettings,
  readPullSettings,
} from '../../sources/run/pull-settings.ts';
import { SOURCES } from '../../sources/source-list.ts';
import { compileConfig } from '../../workspace/config/compile.ts';
import { CONFIG_FILES } from '../../workspace/config/load.ts';
import { type Context, readContext } from '../../workspace/context.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';
import { parseTargets, type Target } from '../../workspace/targets/target-syntax.ts';
import { Holdings, mergeSelections } from '../../workspace/targets/targets.ts';
import { Workspace } from '../workspace.ts';
import type { WatchOptions } from './contract.ts';

/**
 * Returns the files whose change means that the setup must be read again.
 * Throws when the config does not compile.
 */
export async function setupFiles(
  { root }: Layout,
  { config, targets = [] }: WatchOptions,
): Promise<string[]> {
  const candidates = config ? [] : CONFIG_FILES;
  const file = candidates.find((name) => existsSync(join(root, name)));
  const imports = file ? (await compileConfig(root, file)).inputs.map(([path]) => path) : [];
  const lists = targets.flatMap((target) => /^@(.+)/.exec(target.trim())?.[1] ?? []);
  return [...new Set([...candidates, '.env', ...imports, ...lists].map((path) => resolve(root, path)))];
}

export class Setup {
  readonly context: Context;
  readonly workspace: Workspace;
  readonly pullSettings: PullSettings;
  readonly #targets: readonly Target[];

  private constructor(context: Context, { targets = [], offline = false }: WatchOptions) {
    this.context = context;
    this.workspace = new Workspace(context);
    // A config whose rules do not form a graph is refused here, before any round.
    ruleSetIn(context);
    this.pullSettings = readPullSettings(SOURCES, context, { offline });
    this.#targets = parseTargets(context.layout.root, targets);
  }

  static async read(layout: Layout, options: WatchOptions): Promise<Setup> {
    return new Setup(await readContext(layout, options), options);
  }

  /** The rules depend on whether there is an outline, which may come or go at any time. */
  get ruleNames(): readonly string[] {
    return ruleSetIn(this.context).names;
  }

  /** This key differs between two setups if the second may pull something that the first did not. */
  get pullKey(): string {
    const { dockets, discover, sources, withdrawn } = this.context.config;
    const { enabled, network } = this.pullSettings;
    const settings = [...enabled].map(([{ name }, values]) => [name, values]);
    return JSON.stringify([dockets, discover, sources, withdrawn, settings, network, this.#targets]);
  }

  /** The files that a pull reads comments from, such as bulk downloads. */
  get inputFiles(): string[] {
    const targets = [...this.#targets, ...new Holdings(this.context).configured];
    const named = targets.filter((target) => isFileTarget(this.pullSettings, target));
    return [...configuredFiles(this.pullSettings), ...named].map(({ name }) =>
      resolve(this.context.layout.root, name),
    );
  }

  /** Returns the dockets and comments that the targets name and that are on disk now. */
  scope(): SelectedDocket[] {
    const holdings = new Holdings(this.context);
    if (this.#targets.length === 0) return holdings.folders.map((id) => ({ id }));
    return mergeSelections(this.#targets.flatMap((target) => holdings.select(target)));
  }

  /** Returns the scope as a build's targets, or undefined when there is nothing to build. */
  heldTargets(): string[] | undefined {
    if (this.#targets.length === 0) return [];
    const targets = this.scope().flatMap(
      ({ id, comments }) => comments?.map((comment) => `comment:${comment}`) ?? `docket:${id}`,
    );
    return targets.length > 0 ? targets : undefined;
  }
}
