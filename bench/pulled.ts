// Makes a workspace as a user would: by naming dockets, and building them from a mirror folder.

import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkedBuild, type Measured, type Place, run } from './commands.ts';
import { docketsOf, generateMirror } from './mirror.ts';
import type { WorkspaceShape } from './workspace.ts';

export interface PulledWorkspace {
  readonly folder: string;
  readonly mirror: string;
  /** Undefined if an earlier run left the workspace. */
  readonly firstBuild: Measured | undefined;
}

/** Returns undefined if an earlier run has filled the folder. A folder that was left half full is made again. */
function fillOnce<Result>(folder: string, fill: () => Result): Result | undefined {
  const mark = join(folder, '.finished');
  if (existsSync(mark)) return undefined;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const result = fill();
  writeFileSync(mark, '');
  return result;
}

export const fromMirror = (folder: string, mirror: string): Place => ({
  folder,
  environment: { PIPELINE_MIRROR: mirror },
});

/** Two recipes with the same `mirror` share one mirror folder. */
export interface Recipe {
  readonly name: string;
  readonly mirror: string;
  readonly generate: (mirror: string, shape: WorkspaceShape) => void;
  /** Puts files in the workspace before its first build. */
  readonly prepare?: (folder: string) => void;
}

const USUAL: Recipe = { name: 'pulled', mirror: 'mirror', generate: generateMirror };

/** Reuses the mirror and the workspace of this shape, if `root` has them. */
export function pulledWorkspace(root: string, shape: WorkspaceShape, recipe = USUAL): PulledWorkspace {
  const size = `${shape.comments}-in-${shape.dockets ?? 1}`;
  const [mirror, folder] = [join(root, `${recipe.mirror}-${size}`), join(root, `${recipe.name}-${size}`)];
  fillOnce(mirror, () => recipe.generate(mirror, shape));
  const firstBuild = fillOnce(folder, () => {
    // The dockets are old, so one that the API had proven complete would seal itself.
    const config = { dockets: docketsOf(shape), seal: { auto: false } };
    writeFileSync(join(folder, 'pipeline.config.ts'), `export default ${JSON.stringify(config)};\n`);
    recipe.prepare?.(folder);
    // Otherwise the pull's own flush would pay for writing the mirror.
    run(root, 'sync', []);
    return checkedBuild(fromMirror(folder, mirror), shape.comments);
  });
  return { folder, mirror, firstBuild };
}

/** Returns the seconds that it takes to copy the workspace's `data/` and flush the copy. */
export function timeCopy(folder: string): number {
  run(folder, 'sync', []);
  try {
    return run(folder, 'sh', ['-c', 'cp -r data copy && sync']).seconds;
  } finally {
    rmSync(join(folder, 'copy'), { recursive: true, force: true });
    run(folder, 'sync', []);
  }
}
