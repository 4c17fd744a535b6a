// The library's entry point. It offers everything that the command line and the page can do.

import { openContext, withClearErrors, Workspace as Actions } from './actions/workspace.ts';
import type { McpOptions } from './ui/mcp/serve.ts';
import type { ServeOptions, Serving } from './ui/web/serve.ts';
import type { WorkspaceOptions } from './workspace/context.ts';

export type { Parts, SourceFile, StepContext } from '../graph/rule.ts';
export type { Combined } from '../rules/combine.ts';
export { defineRule } from '../rules/define.ts';
export type { AttachmentValues, CommentValues, DocketValues, RuleDefinition } from '../rules/define.ts';
export type { AttachmentStatus, Extraction, Page } from '../rules/extraction.ts';
export type { Passage } from '../rules/index.ts';
export type { Attachment, CommentRecord, DocketRecord } from '../rules/record.ts';
export type { ListedTopic, Outline, Topic } from '../rules/topics/topic.ts';
export type { BuildEvent, BuildResult, BuiltDocket, RuleCounts } from './build/reports/build-report.ts';
export type { AddedFile, AddOptions, AddResult, UnplacedFile } from './actions/add.ts';
export type { AnnotateOptions, AnnotateResult, Annotation } from './actions/annotate.ts';
export type { BuildOptions } from './actions/build.ts';
export type { CheckOptions, FoundQuotation, MemoCheck } from './actions/check.ts';
export type { CleanResult } from './actions/clean.ts';
export type { CodeFromOptions, CodeFromResult } from './actions/coding-sheet/code-from.ts';
export type { SkippedRow } from './actions/coding-sheet/take-steps.ts';
export type { Diff, DiffOptions, DocketChange, RuleChange } from './actions/diff.ts';
export type { CheckResult, Diagnosis, DoctorOptions } from './actions/doctor.ts';
export type { DocketGroups, GroupPreview, PageOptions } from './actions/docket-groups.ts';
export type { DocketsOptions, TrackedDocket } from './actions/dockets.ts';
export type { ExportFormat, ExportOptions, ExportResult } from './actions/export.ts';
export type { Graph, GraphNode, GraphRule } from './actions/graph.ts';
export type { GroupedDocket, Groups, GroupsOptions, ListedGroup } from './actions/groups.ts';
export type { ImportOptions } from './actions/import.ts';
export type { InitResult } from './actions/init.ts';
export type { CommentLocation } from './actions/locate.ts';
export type {
  Organization,
  OrganizationKind,
  Organizations,
  OrgsEditOptions,
  OrgsOptions,
} from './actions/orgs.ts';
export type {
  DiscoveredDocket,
  DiscoveredSubject,
  DiscoverOptions,
  DiscoverResult,
} from './actions/discover-topics.ts';
export type { FromNoticeOptions, FromNoticeResult, OutlinedNotice } from './actions/topics-from-notice.ts';
export type { AnsweredPart, Answerer } from './actions/notice-answers.ts';
export type { Original } from './actions/original.ts';
export type { AddTopicOptions } from './actions/outline.ts';
export type { CommentAttachment, CommentText, WithdrawnComment } from './actions/read-comment.ts';
export type { DocumentText } from './actions/read-document.ts';
export type { GroupMember, GroupText, ReadGroupOptions } from './actions/read-group.ts';
export type { CommentAccount, Review, Reviewer, ReviewOptions } from './actions/review/review.ts';
export type { AssignOptions, AssignResult } from './actions/review/assign.ts';
export type { LogEntry, ReviewLog, ReviewLogOptions } from './actions/review/log.ts';
export type { MarkReadOptions, MarkReadResult } from './actions/review/mark-read.ts';
export type { SampleOptions, SampleResult } from './actions/review/draw-sample.ts';
export type { AccuracyOptions } from './actions/learning/accuracy.ts';
export type { LearnOptions, LearnResult } from './actions/learning/learn.ts';
export type {
  Accuracy,
  AccuracyBasis,
  Estimate,
  Figures,
  KindAccuracy,
  Measurement,
} from './query/learning/measure.ts';
export type {
  NextUnread,
  NextUnreadOptions,
  UnreadList,
  UnreadListOptions,
} from './actions/review/next-unread.ts';
export type { ReviewOrder } from './actions/review/orders.ts';
export type { CommentReading, SignedReading } from './actions/review/reading-of.ts';
export type { Conflict, ConflictSide } from './query/review/conflicts.ts';
export type { SearchScope, SearchScopeOptions } from './actions/search-scope.ts';
export type { Plan, PlanStep } from './actions/plan.ts';
export type { PlanOptions } from './actions/building/request.ts';
export type { SealOptions, SealResult } from './actions/seal.ts';
export type { McpOptions } from './ui/mcp/serve.ts';
export type { ServeOptions, Serving } from './ui/web/serve.ts';
export type { ShownComment, ShownStep, ShowOptions } from './actions/show.ts';
export type {
  DocketStatus,
  DocketSummary,
  QuickDocketStatus,
  QuickStatus,
  QuickStatusOptions,
  Status,
  StatusOptions,
} from './actions/status.ts';
export type { SignedTag, SignedText } from './stores/bib/coding.ts';
export type { CodingResult, TagFromOptions, TagFromResult, TagMatchingOptions } from './actions/tag-many.ts';
export type { OrgSuggestion, OrgSuggestions } from './actions/suggest-orgs.ts';
export type {
  CodeOptions,
  CodeResult,
  CoderOptions,
  CodingUndo,
  EditExcerptOptions,
  Judgment,
} from './actions/code.ts';
export type { Excerpts, ExcerptsOptions } from './actions/excerpts.ts';
export type { MovedExcerpts } from './actions/move-excerpts.ts';
export type { Excerpt } from './query/topics/excerpt.ts';
export type { TagOptions } from './actions/tag.ts';
export type {
  CountedTopic,
  Tally,
  TopicCommenter,
  TopicCounts,
  TopicDetails,
  TopicOptions,
  TopicsOptions,
  TopicTally,
} from './actions/topics.ts';
export type { Verification, VerifyOptions, VerifyProgress } from './actions/verify.ts';
export type { FieldChange } from './actions/tagging/coder.ts';
export type { BuiltCollection, CollectionStatus } from './build/reports/collection-status.ts';
export type { Collection } from './workspace/paths/trees.ts';
export { type Config, defineConfig } from './workspace/config/settings.ts';
export type { WorkerEvent, WorkerOptions, WorkerResult } from './build/workers/worker.ts';
export type { EmbedConfig, EmbedFunction } from './workspace/config/embed.ts';
export type { ModelConfig, ModelFunction } from './workspace/config/model.ts';
export type { ModelExcerpt, ModelTopic } from '../rules/model/question.ts';
export type { ModelForecast, ModelReport } from './build/reports/model-report.ts';
export type { Failure } from './build/reports/failures.ts';
export type { GapPage, ListedGap } from './build/reports/gaps.ts';
export { PipelineError } from './errors.ts';
export type { ExportedAttachment, ExportRow } from './query/export/table/columns.ts';
export type { FilterOptions } from './query/search/filters/options.ts';
export type { ImportProgress } from './sources/predecessor/job.ts';
export type { ImportedDocket, ImportProblem, ImportResult } from './sources/predecessor/report.ts';
export type { Seal } from './workspace/formats/seal-file.ts';
export type { HitPage } from './query/search/hits/hits.ts';
export type { CountBy, CountedField } from './query/search/filters/counted-fields.ts';
export type { Count, Hit, SearchOptions, SearchResult } from './query/search/search.ts';
export type { TagResult } from './stores/bib/tagging.ts';
export type { Problem as VerifyProblem } from './build/verify/problem.ts';
export { type RoundResult, watch, type WatchEvent, type WatchOptions } from './actions/watch/watch.ts';
export type { NoticeEvent as Notice, WriterOptions } from './workspace/exclusively.ts';
export { initWorkspace } from './actions/workspace.ts';
export type { Workspace, WorkspaceOptions };

/** The servers call the actions, so the actions cannot import them. That is why they are added here, above both. */
class Workspace extends Actions {
  /** Resolves once the page is listening. The process then stays alive until the page is closed. */
  serve(options?: ServeOptions): Promise<Serving> {
    return withClearErrors(async () => (await import('./ui/web/serve.ts')).serve(this, options));
  }

  /** Serves an assistant over the Model Context Protocol, and resolves when its input ends. */
  mcp(options?: McpOptions): Promise<void> {
    return withClearErrors(async () => (await import('./ui/mcp/serve.ts')).serveMcp(this, options));
  }
}

export async function openWorkspace(folder = '.', options: WorkspaceOptions = {}): Promise<Workspace> {
  return new Workspace(await openContext(folder, options));
}
