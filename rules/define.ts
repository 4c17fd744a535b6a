// The typed way to write a rule, for built-in rules and users' rules alike.

import type { RuleOptions, SourceFile, StepContext } from '../graph/rule.ts';
import type { Combined } from './combine.ts';
import type { Extraction } from './extraction.ts';
import type { ModelFindings } from './model/question.ts';
import type { Attachment, CommentRecord, DocketRecord } from './record.ts';
import type { DescribedTopic } from './suggest/cues.ts';
import type { NoticeSource, TopicCues } from './suggest/suggester.ts';

export type NodeKind = 'docket' | 'comment' | 'attachment';

/** Inputs with one value for a docket. Add your own rules' value types by declaration merging. */
export interface DocketValues {
  docket: DocketRecord;
  ruleNumbers: readonly string[];
  /** The outline's topics for the docket. A docket that has none has no step that takes this. */
  topicList: readonly DescribedTopic[];
  /** These three are for the `suggest` rule. */
  topicCues: TopicCues;
  noticeText: NoticeSource;
  learnedFile: Uint8Array;
}

/** Inputs with one value for a comment. */
export interface CommentValues {
  record: CommentRecord;
  combine: Combined;
  /** What the language model found, if one is configured. */
  model: ModelFindings;
}

/** Inputs with one value for an attachment. If no file has been downloaded, only `attachment` exists. */
export interface AttachmentValues {
  attachment: Attachment;
  /** The preferred rendition. */
  file: SourceFile;
  /** Every rendition that has been downloaded, the preferred one first. */
  renditions: readonly SourceFile[];
  extract: Extraction;
  ocr: Extraction;
}

type Values = DocketValues & CommentValues & AttachmentValues;
type ValueOf<Name> = Name extends keyof Values ? Values[Name] : unknown;

/** A rule on a comment receives an attachment's input as a list, with one entry for each attachment. */
type SeenFromComment<Name> = Name extends 'attachment'
  ? readonly Attachment[]
  : Name extends keyof AttachmentValues
    ? readonly (AttachmentValues[Name] | undefined)[]
    : ValueOf<Name>;

type CommentInputs<Name extends string> = { readonly [N in Name]: SeenFromComment<N> };

/** Iterate over this object to get each comment's inputs together, or over one property to get just that input. */
type DocketInputs<Name extends string> = AsyncIterable<CommentInputs<Name>> & {
  readonly [N in Name]: N extends keyof DocketValues ? DocketValues[N] : AsyncIterable<SeenFromComment<N>>;
};

export type InputsOf<Each extends NodeKind, Name extends string> = Each extends 'attachment'
  ? { readonly [N in Name]: ValueOf<N> }
  : Each extends 'comment'
    ? CommentInputs<Name>
    : DocketInputs<Name>;

export interface RuleDefinition<Each extends NodeKind, Name extends string, Value> extends RuleOptions<
  InputsOf<Each, Name>,
  Value
> {
  readonly name: string;
  /** Raise the version when the rule would return a different value for the same inputs. */
  readonly version: number | string;
  readonly each: Each;
  readonly inputs: readonly Name[];
  /** A file name. The value is written under it in `out/`: text and bytes as they are, anything else as JSON. */
  readonly output?: string;
  /** Returns JSON data or a Uint8Array. */
  run(inputs: InputsOf<Each, Name>, context: StepContext): Value | Promise<Value>;
}

/** A rule with the types of its inputs and value erased, so that different rules fit in one list. */
export interface AnyRuleDefinition extends RuleOptions<never, unknown> {
  readonly name: string;
  readonly version: number | string;
  readonly each: NodeKind;
  readonly inputs: readonly string[];
  readonly output?: string;
  run(inputs: never, context: StepContext): unknown;
}

/** Returns the rule unchanged. It exists so that TypeScript can infer the types of the rule's inputs. */
export const defineRule = <Each extends NodeKind, const Name extends string, Value>(
  rule: RuleDefinition<Each, Name, Value>,
): RuleDefinition<Each, Name, Value> => rule;
