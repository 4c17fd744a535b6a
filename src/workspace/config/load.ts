// Loads a workspace's config. Compiling and checking it are both slow to start, so the results of both are cached.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fastHash } from '../../../cache/hashes.ts';
import { describeSetting } from '../../../graph/values.ts';
import { configError, messageOf } from '../../errors.ts';
import { importUrl } from '../../import-url.ts';
import { packageVersion } from '../../package-files.ts';
import { Memo } from '../formats/memo.ts';
import type { Layout } from '../paths/layout.ts';
import type { CompiledConfig } from './compile.ts';
import type { Config } from './settings.ts';

export const CONFIG_FILES = ['ts', 'mts', 'js', 'mjs'].map((extension) => `pipeline.config.${extension}`);

interface CachedConfig extends CompiledConfig {
  /** The package version and the config's full path, since the compiled code depends on both. */
  readonly madeFor: string;
  /** The hash of the value that passed the check. A config can export another value without its files changing. */
  readonly checked: string;
}

export interface LoadedConfig {
  readonly config: Config;
  /** Saves the compiled config in the cache, to make the next load quick. Only commands that write call it. */
  readonly remember: () => void;
}

function isCurrent({ inputs, madeFor }: CachedConfig, wantedFor: string): boolean {
  const isUnchanged = (input: string, hash: string): boolean =>
    existsSync(input) && fastHash(readFileSync(input)) === hash;
  return madeFor === wantedFor && inputs.every(([input, hash]) => isUnchanged(input, hash));
}

let loads = 0;

export async function evaluateConfig(code: string, file: string): Promise<unknown> {
  // The URL is numbered, because Node would otherwise answer a second load with the first load's value.
  const url = `data:text/javascript;base64,${Buffer.from(code).toString('base64')}#${loads++}`;
  try {
    return ((await importUrl(url)) as { default?: unknown }).default;
  } catch (error) {
    const message = messageOf(error).replaceAll(/data:text\/javascript\S*/g, file);
    throw configError(`${file} failed to load: ${message}`, 'Correct it, and run the command again.');
  }
}

export async function loadConfig(layout: Layout): Promise<LoadedConfig> {
  const file = CONFIG_FILES.find((name) => existsSync(join(layout.root, name)));
  if (!file) return { config: {}, remember: () => {} };

  const memo = new Memo<CachedConfig>(layout, 'config', 1);
  const madeFor = `${packageVersion()} ${join(layout.root, file)}`;
  const last = memo.recall();
  const cached = last && isCurrent(last, madeFor) ? last : undefined;
  const { code, inputs } = cached ?? (await (await import('./compile.ts')).compileConfig(layout.root, file));
  const config = await evaluateConfig(code, file);

  const checked = fastHash(describeSetting(config));
  if (checked === cached?.checked) return { config: config as Config, remember: () => {} };
  (await import('./check.ts')).checkConfig(config, file);
  return { config: config as Config, remember: () => memo.save({ code, inputs, madeFor, checked }) };
}
