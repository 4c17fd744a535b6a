// A workspace that has pulled two comments from a mirror folder.

import { DOCKET, idOf, World } from './world.ts';

export const LETTER = { 'attachment_1.txt': 'We object.' };

export async function pulledWorld() {
  const world = new World().useMirrorFolder();
  world.mirror.put(DOCKET, idOf(2), { comment: 'First<br/>draft &amp; more', files: LETTER });
  world.mirror.put(DOCKET, idOf(3));
  await world.pull();
  return world;
}
