// The library's interface, which every front end calls: one method for each operation.
// Each method loads its code on first use, to keep start-up short.

import { statSync } from 'node:fs';
import type { Outline, Topic } from '../../rules/topics/topic.ts';
import type { BuildResult } from '../build/reports/build-report.ts';
import type { WorkerOptions, WorkerResult } from '../build/workers/worker.ts';
import { asPipelineError, usageError } from '../errors.ts';
import type { Accuracy } from '../query/learning/measure.ts';
import type { SearchOptions, SearchResult } from '../query/search/search.ts';
import type { ImportResult } from '../sources/predecessor/report.ts';
import type { TagResult } from '../stores/bib/tagging.ts';
import { type Context, readContext, type WorkspaceOptions } from '../workspace/context.ts';
import type { WriterOptions } from '../workspace/exclusively.ts';
import { Layout } from '../workspace/paths/layout.ts';
import type { AddOptions, AddResult } from './add.ts';
import type { AnnotateOptions, AnnotateResult } from './annotate.ts';
import type { BuildOptions } from './build.ts';
import type { PlanOptions } from './building/request.ts';
import type { CheckOptions, FoundQuotation, MemoCheck } from './check.ts';
import type { CleanResult } from './clean.ts';
import type {
  CodeOptions,
  CodeResult,
  CoderOptions,
  CodingUndo,
  EditExcerptOptions,
  Judgment,
} from './code.ts';
import type { CodeFromOptions, CodeFromResult } from './coding-sheet/code-from.ts';
import type { Diff, DiffOptions } from './diff.ts';
import type { DiscoverOptions, DiscoverResult } from './discover-topics.ts';
import type { DocketGroups, PageOptions } from './docket-groups.ts';
import type { DocketsOptions, TrackedDocket } from './dockets.ts';
import type { Diagnosis, DoctorOptions } from './doctor.ts';
import type { Excerpts, ExcerptsOptions } from './excerpts.ts';
import type { ExportFormat, ExportOptions, ExportResult } from './export.ts';
import type { Graph } from './graph.ts';
import type { Groups, GroupsOptions } from './groups.ts';
import type { ImportOptions } from './import.ts';
import type { InitResult } from './init.ts';
import type { AccuracyOptions } from './learning/accuracy.ts';
import type { LearnOptions, LearnResult } from './learning/learn.ts';
import type { CommentLocation } from './locate.ts';
import type { MovedExcerpts } from './move-excerpts.ts';
import type { AnsweredPart } from './notice-answers.ts';
import type { OrganizationKind, Organizations, OrgsEditOptions, OrgsOptions } from './orgs.ts';
import type { Original } from './original.ts';
import type { AddTopicOptions } from './outline.ts';
import type { Plan } from './plan.ts';
import type { CommentText, WithdrawnComment } from './read-comment.ts';
import type { DocumentText } from './read-document.ts';
import type { GroupText, ReadGroupOptions } from './read-group.ts';
import type { AssignOptions, AssignResult } from './review/assign.ts';
import type { SampleOptions, SampleResult } from './review/draw-sample.ts';
import type { ReviewLog, ReviewLogOptions } from './review/log.ts';
import type { MarkReadOptions, MarkReadResult } from './review/mark-read.ts';
import type { NextUnread, NextUnreadOptions, UnreadList, UnreadListOptions } from './review/next-unread.ts';
import type { CommentReading } from './review/reading-of.ts';
import type { Review, ReviewOptions } from './review/review.ts';
import type { SealOptions, SealResult } from './seal.ts';
import type { SearchScope, SearchScopeOptions } from './search-scope.ts';
import type { ShownComment, ShowOptions } from './show.ts';
import type { QuickStatus, QuickStatusOptions, Status, StatusOptions } from './status.ts';
import type { OrgSuggestions } from './suggest-orgs.ts';
import type { CodingResult, TagFromOptions, TagFromResult, TagMatchingOptions } from './tag-many.ts';
import type { TagOptions } from './tag.ts';
import type { FromNoticeOptions, FromNoticeResult } from './topics-from-notice.ts';
import type { TopicCounts, TopicDetails, TopicOptions, TopicsOptions } from './topics.ts';
import type { Verification, VerifyOptions } from './verify.ts';

export type { WorkspaceOptions };

export async function withClearErrors<T>(action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw asPipelineError(error) ?? error;
  }
}

/** A workspace keeps no file open between calls, so it needs no closing. Expected failures are PipelineErrors. */
export class Workspace {
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  get root(): string {
    return this.#context.layout.root;
  }

  /** Resolves even when some step or source failed: see `complete` and `failures`. */
  build(options?: BuildOptions): Promise<BuildResult> {
    return withClearErrors(async () => (await import('./build.ts')).build(this.#context, options));
  }

  /** Lists the steps that a build would run, as `build --dry-run` does. */
  plan(options?: PlanOptions): Promise<Plan> {
    return withClearErrors(async () => (await import('./plan.ts')).plan(this.#context, options));
  }

  /** Copies attachments and notices from files, folders and ZIPs. Resolves even when some fit nowhere: see `unplaced`. */
  add(paths: readonly string[], options?: AddOptions): Promise<AddResult> {
    return withClearErrors(async () => (await import('./add.ts')).add(this.#context, paths, options));
  }

  /** Lists the tracked dockets, sorted by id. */
  dockets(options?: DocketsOptions): Promise<TrackedDocket[]> {
    return withClearErrors(async () => (await import('./dockets.ts')).dockets(this.#context, options));
  }

  /** Checks every file against the last build, so it also finds what has changed since. */
  status(options?: StatusOptions): Promise<Status> {
    return withClearErrors(async () => (await import('./status.ts')).status(this.#context, options));
  }

  /** Answers from the last build, without checking any comment's files. It is quick at any size. */
  quickStatus(options?: QuickStatusOptions): Promise<QuickStatus> {
    return withClearErrors(async () => (await import('./status.ts')).quickStatus(this.#context, options));
  }

  search(options?: SearchOptions): Promise<SearchResult> {
    return withClearErrors(async () => (await import('./search.ts')).search(this.#context, options));
  }

  /**
   * Gives the hits of `search` a part at a time, for when there are too many to hold. There is at least one part, and
   * each has the same totals. The index stays open until the last part is read, or the loop over them ends.
   */
  async *searchInParts(options?: SearchOptions): AsyncGenerator<SearchResult> {
    try {
      yield* (await import('./search.ts')).searchInParts(this.#context, options);
    } catch (error) {
      throw asPipelineError(error) ?? error;
    }
  }

  /** Says which collections and kinds of search the workspace has, and how many comments search cannot see yet. */
  searchScope(options?: SearchScopeOptions): Promise<SearchScope> {
    return withClearErrors(async () =>
      (await import('./search-scope.ts')).searchScope(this.#context, options),
    );
  }

  /** Holds each quotation in a Markdown, text or DOCX file against the record. Resolves even when some differ. */
  check(file: string, options?: CheckOptions): Promise<MemoCheck> {
    return withClearErrors(async () => (await import('./check.ts')).check(this.#context, file, options));
  }

  /** Finds one quotation in the record, or else the passage that is nearest to it. */
  checkQuote(text: string, options?: CheckOptions): Promise<FoundQuotation> {
    return withClearErrors(async () => (await import('./check.ts')).checkQuote(this.#context, text, options));
  }

  /** Finds the docket that holds a comment. */
  locate(idOrLink: string): Promise<CommentLocation> {
    return withClearErrors(async () => (await import('./locate.ts')).locate(this.#context, idOrLink));
  }

  /** Returns a comment's text in one piece, as `combined.md` has it. */
  show(id: string, options?: ShowOptions): Promise<ShownComment> {
    return withClearErrors(async () => (await import('./show.ts')).show(this.#context, id, options));
  }

  /** Returns a comment's text page by page. `id` must be exact, as a search hit or `locate` gives it. */
  readComment(docket: string, id: string): Promise<CommentText | WithdrawnComment> {
    return withClearErrors(async () =>
      (await import('./read-comment.ts')).readComment(this.#context, docket, id),
    );
  }

  /** Returns a notice or a corpus document page by page. Pass a search hit's `tree` and `branch`. */
  readDocument(collectionId: string, name: string): Promise<DocumentText> {
    return withClearErrors(async () =>
      (await import('./read-document.ts')).readDocument(this.#context, collectionId, name),
    );
  }

  /** Finds an attachment's file on disk. The files of a withdrawn comment are refused. */
  original(docket: string, id: string, file: string): Promise<Original> {
    return withClearErrors(async () =>
      (await import('./original.ts')).original(this.#context, docket, id, file),
    );
  }

  /** Lists groups with all their members, and each docket's totals. */
  groups(options?: GroupsOptions): Promise<Groups> {
    return withClearErrors(async () => (await import('./groups.ts')).groups(this.#context, options));
  }

  /** Lists one page of a docket's groups, without their members. */
  docketGroups(docket: string, options?: PageOptions): Promise<DocketGroups> {
    return withClearErrors(async () =>
      (await import('./docket-groups.ts')).docketGroups(this.#context, docket, options),
    );
  }

  /** Returns a form letter and one page of its members. `id` names the group or any member. */
  readGroup(id: string, options?: ReadGroupOptions): Promise<GroupText> {
    return withClearErrors(async () =>
      (await import('./read-group.ts')).readGroup(this.#context, id, options),
    );
  }

  /** Lists the organizations that commented, those with the most comments first. */
  orgs(options?: OrgsOptions): Promise<Organizations> {
    return withClearErrors(async () => (await import('./orgs.ts')).orgs(this.#context, options));
  }

  /** Reads the comments whose record names no organization, and suggests one where the letter does. */
  suggestOrgs(options?: OrgsOptions): Promise<OrgSuggestions> {
    return withClearErrors(async () =>
      (await import('./suggest-orgs.ts')).suggestOrgs(this.#context, options),
    );
  }

  /** Takes the suggestions for these comments or dockets as corrected submitters. With no target, it takes all. */
  acceptOrgs(targets?: readonly string[], options?: OrgsEditOptions): Promise<OrgSuggestions> {
    return withClearErrors(async () =>
      (await import('./suggest-orgs.ts')).acceptOrgs(this.#context, targets, options),
    );
  }

  /** Makes one organization of several names. The first is the name to keep. */
  mergeOrgs(names: readonly string[], options?: OrgsEditOptions): Promise<Organizations> {
    return withClearErrors(async () => (await import('./orgs.ts')).mergeOrgs(this.#context, names, options));
  }

  /** Parts the spellings of an organization, whether they were gathered or merged. */
  splitOrg(name: string, options?: OrgsEditOptions): Promise<Organizations> {
    return withClearErrors(async () => (await import('./orgs.ts')).splitOrg(this.#context, name, options));
  }

  setOrgKind(name: string, kind: OrganizationKind, options?: OrgsEditOptions): Promise<Organizations> {
    return withClearErrors(async () =>
      (await import('./orgs.ts')).setOrgKind(this.#context, name, kind, options),
    );
  }

  /** Reads `topics.yaml`. Without that file, the outline is empty. */
  outline(): Promise<Outline> {
    return withClearErrors(async () => (await import('./outline.ts')).outline(this.#context));
  }

  /** Adds a topic to `topics.yaml`, and keeps the rest of the file as it is. */
  addTopic(options: AddTopicOptions): Promise<Topic> {
    return withClearErrors(async () => (await import('./outline.ts')).addTopic(this.#context, options));
  }

  /** Lists the outline's parts of a docket's notices, each with who answered it. */
  noticeAnswers(docket: string): Promise<AnsweredPart[]> {
    return withClearErrors(async () =>
      (await import('./notice-answers.ts')).noticeAnswers(this.#context, docket),
    );
  }

  /** Returns the ranges of a text that are pasted from the docket's notices. */
  noticeWordsIn(docket: string, text: string): Promise<(readonly [start: number, end: number])[]> {
    return withClearErrors(async () =>
      (await import('./notice-words.ts')).noticeWordsIn(this.#context, docket, text),
    );
  }

  /** Adds the sections and questions of each docket's notice to `topics.yaml`. */
  topicsFromNotice(options?: FromNoticeOptions): Promise<FromNoticeResult> {
    return withClearErrors(async () =>
      (await import('./topics-from-notice.ts')).topicsFromNotice(this.#context, options),
    );
  }

  /** Puts a passage, or a whole comment, under a topic. Doing so again changes only the position and the note. */
  code(id: string, topic: string, options?: CodeOptions): Promise<CodeResult> {
    return withClearErrors(async () => (await import('./code.ts')).code(this.#context, id, topic, options));
  }

  /** Makes a suggestion your own excerpt. */
  confirm(key: string, options?: CoderOptions & Judgment): Promise<CodeResult> {
    return withClearErrors(async () =>
      (await import('./code.ts')).decide(this.#context, key, 'confirmed', options),
    );
  }

  /** Hides a suggestion, and every later one that overlaps it under its topic. */
  reject(key: string, options?: CoderOptions): Promise<CodeResult> {
    return withClearErrors(async () =>
      (await import('./code.ts')).decide(this.#context, key, 'rejected', options),
    );
  }

  /** Changes or removes one of your own excerpts. */
  editExcerpt(key: string, options: EditExcerptOptions): Promise<CodeResult> {
    return withClearErrors(async () => (await import('./code.ts')).editExcerpt(this.#context, key, options));
  }

  /** Takes the `undo` of what `code`, `confirm`, `reject` or `editExcerpt` returned. */
  undoCoding(undo: CodingUndo, options?: CoderOptions): Promise<CodeResult> {
    return withClearErrors(async () => (await import('./code.ts')).undoCoding(this.#context, undo, options));
  }

  /** Moves everybody's excerpts to another topic. The old topic need not be in the outline. */
  moveExcerpts(fromTopic: string, toTopic: string, options?: CoderOptions): Promise<MovedExcerpts> {
    return withClearErrors(async () =>
      (await import('./move-excerpts.ts')).moveExcerpts(this.#context, fromTopic, toTopic, options),
    );
  }

  /** Lists excerpts, and the suggestions that nobody has decided on. */
  excerpts(options?: ExcerptsOptions): Promise<Excerpts> {
    return withClearErrors(async () => (await import('./excerpts.ts')).excerpts(this.#context, options));
  }

  /** Takes in the coding and the readings of a CSV or XLSX file. Resolves even when some rows are bad: see `skipped`. */
  codeFrom(file: string, options?: CodeFromOptions): Promise<CodeFromResult> {
    return withClearErrors(async () =>
      (await import('./coding-sheet/code-from.ts')).codeFrom(this.#context, file, options),
    );
  }

  /** Accounts for every comment, and lists where people disagree. */
  review(options?: ReviewOptions): Promise<Review> {
    return withClearErrors(async () => (await import('./review/review.ts')).review(this.#context, options));
  }

  /** Shares out the unread texts by length. Call it again when new comments have come. */
  assign(people: readonly string[], options?: AssignOptions): Promise<AssignResult> {
    return withClearErrors(async () =>
      (await import('./review/assign.ts')).assign(this.#context, people, options),
    );
  }

  /** Records readings, or with `undo` takes them back. Resolves if any id is good: see `refused`. */
  markRead(ids: readonly string[], options?: MarkReadOptions): Promise<MarkReadResult> {
    return withClearErrors(async () =>
      (await import('./review/mark-read.ts')).markRead(this.#context, ids, options),
    );
  }

  /** Loads what coding, review and topic counts need, so that their first calls are as quick as later ones. */
  warmUp(): Promise<void> {
    return withClearErrors(async () => (await import('./warm-up.ts')).warmUp(this.#context));
  }

  /** Says what there is to read of a comment, and who has read it. Null for a withdrawn comment. */
  readingOf(id: string): Promise<CommentReading | null> {
    return withClearErrors(async () => (await import('./review/reading-of.ts')).readingOf(this.#context, id));
  }

  /** Returns null when nothing is left to read. */
  nextUnread(options?: NextUnreadOptions): Promise<NextUnread | null> {
    return withClearErrors(async () =>
      (await import('./review/next-unread.ts')).nextUnread(this.#context, options),
    );
  }

  /** Lists the unread texts in the order in which `nextUnread` would give them. */
  listUnread(options?: UnreadListOptions): Promise<UnreadList> {
    return withClearErrors(async () =>
      (await import('./review/next-unread.ts')).listUnread(this.#context, options),
    );
  }

  /** Fills the blind sample up to `size` texts, at random. A size of 0 releases it. */
  drawSample(size: number, options?: SampleOptions): Promise<SampleResult> {
    return withClearErrors(async () =>
      (await import('./review/draw-sample.ts')).drawSample(this.#context, size, options),
    );
  }

  /** Learns from people's coding. The next build makes the suggestions. */
  learn(options?: LearnOptions): Promise<LearnResult> {
    return withClearErrors(async () => (await import('./learning/learn.ts')).learn(this.#context, options));
  }

  /** Measures each kind of suggestion against coding that it was not learned from. */
  accuracy(options?: AccuracyOptions): Promise<Accuracy> {
    return withClearErrors(async () =>
      (await import('./learning/accuracy.ts')).accuracy(this.#context, options),
    );
  }

  /** Lists who read, coded and shared out what, and when. */
  reviewLog(options?: ReviewLogOptions): Promise<ReviewLog> {
    return withClearErrors(async () => (await import('./review/log.ts')).reviewLog(this.#context, options));
  }

  /** Adds the subjects that recur to `topics.yaml`, and lists the passages that organizations share. */
  discoverTopics(options?: DiscoverOptions): Promise<DiscoverResult> {
    return withClearErrors(async () =>
      (await import('./discover-topics.ts')).discoverTopics(this.#context, options),
    );
  }

  graph(target?: string): Promise<Graph> {
    return withClearErrors(async () => (await import('./graph.ts')).graph(this.#context, target));
  }

  tag(id: string, tags: readonly string[], options?: TagOptions): Promise<TagResult> {
    return withClearErrors(async () => (await import('./tag.ts')).tag(this.#context, id, tags, options));
  }

  /** Sets or clears your note on a comment, or your correction of its submitter. */
  annotate(id: string, options: AnnotateOptions): Promise<AnnotateResult> {
    return withClearErrors(async () => (await import('./annotate.ts')).annotate(this.#context, id, options));
  }

  /** Returns the name that edits are signed with, given an `as` option. Throws if that cannot be a name. */
  async person(as?: string): Promise<string> {
    return (await import('../workspace/person.ts')).personOf(this.#context.environment, as);
  }

  /** Tags every comment that passes the query and the filters. */
  tagMatching(tags: readonly string[], options: TagMatchingOptions): Promise<CodingResult> {
    return withClearErrors(async () =>
      (await import('./tag-many.ts')).tagMatching(this.#context, tags, options),
    );
  }

  /** Imports the tags, notes and submitters of a CSV or XLSX file. */
  tagFrom(file: string, options?: TagFromOptions): Promise<TagFromResult> {
    return withClearErrors(async () => (await import('./tag-many.ts')).tagFrom(this.#context, file, options));
  }

  /** Counts the comments under each topic, with confirmed excerpts and suggestions apart. */
  topics(options?: TopicsOptions): Promise<TopicCounts> {
    return withClearErrors(async () => (await import('./topics.ts')).topics(this.#context, options));
  }

  /** Returns one topic's counts, who raised it, and one page of its excerpts. */
  topic(id: string, options?: TopicOptions): Promise<TopicDetails> {
    return withClearErrors(async () => (await import('./topics.ts')).topic(this.#context, id, options));
  }

  export(format: ExportFormat, options?: ExportOptions): Promise<ExportResult> {
    return withClearErrors(async () =>
      (await import('./export.ts')).exportComments(this.#context, format, options),
    );
  }

  seal(docket: string, options?: SealOptions): Promise<SealResult> {
    return withClearErrors(async () => (await import('./seal.ts')).seal(this.#context, docket, options));
  }

  unseal(docket: string, options?: WriterOptions): Promise<SealResult> {
    return withClearErrors(async () => (await import('./seal.ts')).unseal(this.#context, docket, options));
  }

  verify(options?: VerifyOptions): Promise<Verification> {
    return withClearErrors(async () => (await import('./verify.ts')).verify(this.#context, options));
  }

  diff(options?: DiffOptions): Promise<Diff> {
    return withClearErrors(async () => (await import('./diff.ts')).diff(this.#context, options));
  }

  /** Does jobs for distributed builds, and resolves when `signal` aborts. */
  work(options?: WorkerOptions): Promise<WorkerResult> {
    return withClearErrors(async () =>
      (await import('../build/workers/worker.ts')).work(this.#context, options),
    );
  }

  /** Imports a workspace made by the older tool, stack. Resolves even when some file could not be read: see `failures`. */
  import(folder: string, options?: ImportOptions): Promise<ImportResult> {
    return withClearErrors(async () =>
      (await import('./import.ts')).importPredecessor(this.#context, folder, options),
    );
  }

  /** Tries each source, reader, model host and database. Resolves even when some fail: see `ok`. */
  doctor(options?: DoctorOptions): Promise<Diagnosis> {
    return withClearErrors(async () => (await import('./doctor.ts')).doctor(this.#context, options));
  }

  clean(options?: WriterOptions): Promise<CleanResult> {
    return withClearErrors(async () => (await import('./clean.ts')).clean(this.#context, options));
  }
}

export function openContext(folder: string, options: WorkspaceOptions = {}): Promise<Context> {
  return withClearErrors(async () => {
    const layout = new Layout(folder);
    if (!statSync(layout.root, { throwIfNoEntry: false })?.isDirectory()) {
      throw usageError(
        `There is no folder ${layout.root}.`,
        `Check the path, or make it with: pipeline -C ${folder} init`,
      );
    }
    return readContext(layout, options);
  });
}

export const openWorkspace = async (folder: string, options?: WorkspaceOptions): Promise<Workspace> =>
  new Workspace(await openContext(folder, options));

/** Writes a starter config and `.gitignore` where there are none. */
export const initWorkspace = (folder = '.'): Promise<InitResult> =>
  withClearErrors(async () => (await import('./init.ts')).init(folder));
