// The inputs that come to a docket from outside its folder: the outline, its notices, and what was learned.
// Each holds only what some rule uses, so that any other edit makes nothing stale.

import { existsSync, readFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { fastHash } from '../../../cache/hashes.ts';
import type { RuleSet } from '../../../graph/rule-set.ts';
import type { SourceInput, SourceInputs } from '../../../graph/runtime.ts';
import type { DocketValues } from '../../../rules/define.ts';
import { SUGGEST } from '../../../rules/names.ts';
import { cuesOf, isNeededFor, topicListOf } from '../../../rules/suggest/cues.ts';
import type { Outline } from '../../../rules/topics/topic.ts';
import type { OpenStore } from '../../stores/base/store-kind.ts';
import { SuggestionsStore } from '../../stores/suggestions/suggestions-store.ts';
import { type Layout, TOPICS_FILE } from '../../workspace/paths/layout.ts';
import type { Collections } from './collections.ts';
import { noticeInput } from './notice-input.ts';
import { type OutlineInUse, outlineInUse } from './outline-in-use.ts';
import { dataSource } from './source-inputs.ts';

/** An input is undefined when it has nothing for the docket, which then has no step that takes it. */
export function outlineInputs(
  whole: Outline,
  docket: string,
  rules: RuleSet,
  hasLearned: boolean,
): Partial<Pick<DocketValues, 'topicList' | 'topicCues'>> {
  const outline = whole.forDocket(docket);
  if (outline.list.length === 0) return {};
  const cues = cuesOf(outline, docket, hasLearned);
  // The `suggest` rule also stores what an earlier rule has found under the topics.
  const storesOthers = rules.withInputs([SUGGEST]).some(({ inputs }) => inputs.includes('topicList'));
  return {
    topicList: rules.isInput('topicList') ? topicListOf(outline) : undefined,
    topicCues: storesOthers || Object.keys(cues).length > 0 ? cues : undefined,
  };
}

/** Reads each file at most once, so that one build works from one outline. */
export class TopicInputs {
  readonly #layout: Layout;
  readonly #rules: RuleSet;
  readonly #collections: Collections;
  readonly #store: SuggestionsStore | undefined;
  readonly #byDocket = new Map<string, Promise<SourceInputs>>();
  #inUse: Promise<OutlineInUse> | undefined;
  #learned: SourceInput | undefined;

  constructor(layout: Layout, rules: RuleSet, collections: Collections, store: OpenStore | undefined) {
    this.#layout = layout;
    this.#rules = rules;
    this.#collections = collections;
    this.#store = store instanceof SuggestionsStore ? store : undefined;
  }

  /** Returns undefined if the workspace has no outline. */
  async outline(): Promise<OutlineInUse | undefined> {
    if (!this.#rules.get(SUGGEST)) return undefined;
    return (this.#inUse ??= outlineInUse(this.#layout, this.#store?.keptOutline()));
  }

  /** Only a writer may call this. */
  async keepOutline(): Promise<void> {
    const toKeep = (await this.outline())?.toKeep;
    if (toKeep) this.#store?.keepOutline(toKeep);
  }

  /** Call this after replacing the learned file. */
  rereadLearned(): void {
    this.#learned = undefined;
    this.#byDocket.clear();
  }

  of(docket: string): Promise<SourceInputs> {
    if (!this.#byDocket.has(docket)) this.#byDocket.set(docket, this.#gather(docket));
    return this.#byDocket.get(docket)!;
  }

  async #gather(docket: string): Promise<SourceInputs> {
    const inputs = new Map<string, SourceInput>();
    const outline = (await this.outline())?.outline;
    if (!outline) return inputs;
    const { topicList, topicCues: cues } = outlineInputs(
      outline,
      docket,
      this.#rules,
      existsSync(this.#layout.learned),
    );
    if (topicList) inputs.set('topicList', dataSource(topicList, TOPICS_FILE));
    if (!cues) return inputs;

    // Every step receives the same object, by which the rule knows that it is already prepared.
    inputs.set('topicCues', { ...dataSource(cues, TOPICS_FILE), load: () => cues });
    // No suggester may suggest the notice's own words, so each depends on the notices.
    inputs.set('noticeText', await noticeInput(this.#collections, this.#rules, docket));
    const learned = isNeededFor(cues, 'learned')
      ? (this.#learned ??= this.#learnedInput(readFileSync(this.#layout.learned)))
      : this.#learnedInput(new Uint8Array());
    return inputs.set('learnedFile', learned);
  }

  #learnedInput(bytes: Uint8Array): SourceInput {
    const label = relative(this.#layout.root, this.#layout.learned).replaceAll(sep, '/');
    return { digest: fastHash(bytes), label, load: () => bytes };
  }
}
