// Presents a docket's notices as an input of its comments' rules. The text is read only when a rule asks for it.

import { fastHash } from '../../../cache/hashes.ts';
import type { RuleSet } from '../../../graph/rule-set.ts';
import type { StepContext } from '../../../graph/rule.ts';
import type { Node, SourceInput } from '../../../graph/runtime.ts';
import type { Extraction } from '../../../rules/extraction.ts';
import type { DocumentRecord } from '../../../rules/index.ts';
import { EXTRACT } from '../../../rules/names.ts';
import { passagesOf } from '../../../rules/passages.ts';
import type { NoticeSource, NoticeToLink } from '../../../rules/suggest/suggester.ts';
import { noticesTree } from '../../workspace/paths/trees.ts';
import type { Collections } from './collections.ts';

const inputOf = (digest: string, source: NoticeSource): SourceInput => ({
  digest,
  label: "the docket's notice",
  load: () => source,
});

const NO_NOTICES = inputOf('', { read: async () => [] });

async function noticeIn(
  { sources, leaves }: Node,
  rules: RuleSet,
  context: StepContext,
): Promise<NoticeToLink> {
  const { document, paragraphs } = sources.get('record')!.load() as DocumentRecord;
  // A stored part would belong to whichever comment happened to ask first, so none is stored.
  const parts: StepContext['parts'] = async (asked) => [...(await asked.compute(asked.items))];
  const passages = [...paragraphs];
  for (const [at, leaf] of leaves.entries()) {
    const renditions = leaf.sources.get('renditions')?.load();
    if (!renditions) continue;
    const { pages } = (await rules.get(EXTRACT)!.run({ renditions }, { ...context, parts })) as Extraction;
    for (const passage of passagesOf(pages, at)) passages.push(passage);
  }
  return {
    id: document.id,
    volume: document.volume ?? null,
    startPage: document.startPage ?? null,
    passages,
  };
}

/** A notice that cannot be opened is left out. The build of the notices' own tree reports it. */
export async function noticeInput(
  collections: Collections,
  rules: RuleSet,
  docket: string,
): Promise<SourceInput> {
  const tree = noticesTree(docket);
  const digests = await collections.textDigests(tree).catch(() => new Map<string, string>());
  if (digests.size === 0) return NO_NOTICES;
  return inputOf(fastHash(JSON.stringify([rules.keyOf(rules.get(EXTRACT)!), ...digests])), {
    async read(context) {
      const notices: NoticeToLink[] = [];
      for (const branch of digests.keys()) {
        const node = await collections.open({ tree, branch });
        if (node) notices.push(await noticeIn(node, rules, context));
      }
      return notices;
    },
  });
}
