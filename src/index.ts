// The library: everything the command line does, with types.

export type { Parts, SourceFile, StepContext } from '../graph/rule.ts';
export type { Combined } from '../rules/combine.ts';
export { defineRule } from '../rules/define.ts';
export type { AttachmentValues, CommentValues, DocketValues, RuleDefinition } from '../rules/define.ts';
export type { AttachmentStatus, Extraction, Page } from '../rules/extraction.ts';
export type { Attachment, CommentRecord, DocketRecord } from '../rules/record.ts';
export type { BuildEvent, BuildResult, BuiltDocket, RuleCounts } from './actions/build-report.ts';
export type { BuildOptions } from './actions/build.ts';
export type { CleanResult } from './actions/clean.ts';
export type { Diff, DiffOptions, DocketChange, RuleChange } from './actions/diff.ts';
export type { ExportFormat, ExportOptions, ExportResult } from './actions/export.ts';
export type { Graph, GraphNode, GraphRule } from './actions/graph.ts';
export type { GroupedDocket, Groups, GroupsOptions, ListedGroup } from './actions/groups.ts';
export type { ImportOptions } from './actions/import.ts';
export type { InitResult } from './actions/init.ts';
export type { Plan, PlanStep } from './actions/plan.ts';
export type { PlanOptions } from './actions/request.ts';
export type { SealOptions, SealResult } from './actions/seal.ts';
export type { ServeOptions, Serving } from './actions/serve.ts';
export type { ShownComment, ShownStep, ShowOptions } from './actions/show.ts';
export type { DocketStatus, Status, StatusOptions } from './actions/status.ts';
export type { CodingResult, TagFromOptions, TagFromResult, TagMatchingOptions } from './actions/tag-many.ts';
export type { TagOptions } from './actions/tag.ts';
export type { Verification, VerifyOptions, VerifyProgress } from './actions/verify.ts';
export type { FieldChange } from './coding/coder.ts';
export type { BuiltCollection, CollectionStatus } from './collections/status.ts';
export type { Collection } from './collections/trees.ts';
export { type Config, defineConfig } from './config/settings.ts';
export type { WorkerEvent, WorkerOptions, WorkerResult } from './distribute/worker.ts';
export type { EmbedConfig, EmbedFunction } from './embedding/settings.ts';
export type { Failure } from './host/failures.ts';
export type { ListedGap } from './host/gaps.ts';
export { PipelineError } from './errors.ts';
export type { ExportedAttachment, ExportRow } from './export/columns.ts';
export type { FilterOptions } from './search/options.ts';
export type { ImportProgress } from './import/job.ts';
export type { ImportedDocket, ImportProblem, ImportResult } from './import/report.ts';
export type { Seal } from './seals/seal-file.ts';
export type { HitPage } from './search/hits.ts';
export type { CountedField } from './search/options.ts';
export type { Count, Hit, SearchOptions, SearchResult } from './search/search.ts';
export type { TagResult } from './stores/bib/tagging.ts';
export type { Problem as VerifyProblem } from './verify/problem.ts';
export { type RoundResult, watch, type WatchEvent, type WatchOptions } from './watch/watch.ts';
export type { Notice, WriterOptions } from './workspace/exclusively.ts';
export {
  initWorkspace,
  openWorkspace,
  type Workspace,
  type WorkspaceOptions,
} from './workspace/workspace.ts';
