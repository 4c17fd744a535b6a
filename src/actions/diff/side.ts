// One side of a diff: the rules and dockets that a config and a lock describe between them.

import { readFileSync, statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { decodeUnicode } from '../../../rules/decode-text.ts';
import { SUGGEST } from '../../../rules/names.ts';
import type { Outline } from '../../../rules/topics/topic.ts';
import {
  EMPTY_LOCK,
  type Lock,
  type LockedDocket,
  lockedRules,
  parseLock,
} from '../../build/seals/lock-format.ts';
import { ruleSetOf } from '../../build/session/rule-list.ts';
import { PipelineError } from '../../errors.ts';
import { checkConfig } from '../../workspace/config/check.ts';
import { compileConfig } from '../../workspace/config/compile.ts';
import { CONFIG_FILES, evaluateConfig } from '../../workspace/config/load.ts';
import { type Config, type Settings, settingsOf } from '../../workspace/config/settings.ts';
import { outlineFrom } from '../../workspace/formats/topics-file.ts';
import { canonicalId } from '../../workspace/paths/ids.ts';
import { LOCK_FILE, TOPICS_FILE } from '../../workspace/paths/layout.ts';
import { parseTarget } from '../../workspace/targets/target-syntax.ts';
import { GitRef } from './git-ref.ts';

export interface Side {
  readonly rules: Lock['rules'];
  /** Unknown when the side is only a lock. */
  readonly discover?: Settings['discover'];
  /** Null if there is none. Unknown when the side is only a lock. */
  readonly outline?: Outline | null;
  /** A docket that the config names, but that no build has pulled, maps to undefined. */
  readonly dockets: ReadonlyMap<string, LockedDocket | undefined>;
}

export function sideOf(settings: Settings, lock: Lock, outline: Outline | null): Side {
  const dockets = new Map<string, LockedDocket | undefined>(Object.entries(lock.dockets));
  const locked = new Set([...dockets.keys()].map(canonicalId));
  for (const { kind, name } of settings.dockets.map(parseTarget)) {
    if ((kind === 'docket' || kind === 'bare') && !locked.has(canonicalId(name)))
      dockets.set(canonicalId(name), undefined);
  }
  const rules = lockedRules(ruleSetOf(settings, 1, { hasOutline: outline !== null }));
  return { rules, dockets, discover: settings.discover, outline };
}

const lockAlone = ({ rules, dockets }: Lock): Side => ({ rules, dockets: new Map(Object.entries(dockets)) });

async function settingsAt(git: GitRef, root: string): Promise<Settings> {
  const file = CONFIG_FILES.find((name) => git.read(name));
  if (!file) return settingsOf({});
  const { code } = await compileConfig(root, file, (path) =>
    git.read(relative(root, path).replaceAll(sep, '/')),
  );
  const config = await evaluateConfig(code, file);
  checkConfig(config, file);
  return settingsOf(config as Config);
}

export async function baseSide(root: string, base: string, warn: (message: string) => void): Promise<Side> {
  const path = resolve(root, base);
  if (statSync(path, { throwIfNoEntry: false })?.isFile())
    return lockAlone(await parseLock(decodeUnicode(readFileSync(path)), base));

  const git = new GitRef(root, base);
  const lockBytes = git.read(LOCK_FILE);
  const lock = lockBytes ? await parseLock(decodeUnicode(lockBytes), `${LOCK_FILE} at ${base}`) : EMPTY_LOCK;
  try {
    const settings = await settingsAt(git, root);
    const topics = git.read(TOPICS_FILE);
    const side = sideOf(settings, lock, topics ? await outlineFrom(topics) : null);
    // This release evaluates the base's config, so only the lock knows what the built-in rules were then.
    const isBuiltIn = (name: string): boolean => !settings.rules.some((rule) => rule.name === name);
    const rules = Object.entries(side.rules).flatMap(([name, rule]) => {
      const locked = lock.rules[name];
      // An outline that was committed before any build had its rule, although the lock does not.
      const isFromOutline = name === SUGGEST && !locked;
      if (!lockBytes || !isBuiltIn(name) || isFromOutline || locked?.version === rule.version)
        return [[name, rule] as const];
      return locked ? [[name, locked] as const] : [];
    });
    return { ...side, rules: Object.fromEntries(rules) };
  } catch (error) {
    if (!(error instanceof PipelineError)) throw error;
    warn(
      `The config at ${base} could not be loaded, so only its lock is compared. ${error.message.split('\n')[0]}`,
    );
    return lockAlone(lock);
  }
}
