// One comment's combined text and, on request, why each of its steps last ran.

import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { PlannedStep } from '../../graph/plan-node.ts';
import { plan } from '../../graph/plan.ts';
import { findStep, type StepRecord, VERSION_SETTING } from '../../graph/records.ts';
import { COMBINED_FILE } from '../../rules/combined-files.ts';
import { commentLink } from '../../rules/comment-link.ts';
import { easternDay, utcInstant } from '../../rules/dates.ts';
import { COMBINE, EXTRACT } from '../../rules/names.ts';
import { submitterOf } from '../../rules/submitter.ts';
import { ruleSetIn } from '../build/session/rule-list.ts';
import { reading } from '../build/session/session.ts';
import { PipelineError } from '../errors.ts';
import { describeProvenance } from '../sources/describe-provenance.ts';
import { readSignedCoding, type SignedTag, type SignedText } from '../stores/bib/coding.ts';
import { tagsOf } from '../stores/bib/tagging.ts';
import { refuseGroupId } from '../stores/groups/group-id.ts';
import { type MemberOfGroup, memberOfGroup } from '../stores/groups/member.ts';
import type { Context } from '../workspace/context.ts';
import { readCommentFile } from '../workspace/formats/comment-file.ts';
import { readSeal } from '../workspace/formats/seal-file.ts';
import { findComment } from '../workspace/targets/targets.ts';

export interface ShowOptions {
  readonly why?: boolean;
}

export interface ShownStep {
  readonly rule: string;
  readonly file: string | null;
  readonly version: string;
  readonly key: string;
  /** The hash of the step's value. */
  readonly digest: string;
  /** A file's digest is its SHA-256. */
  readonly inputs: readonly {
    readonly name: string;
    readonly file: string | null;
    readonly digest: string;
  }[];
  readonly outputs: readonly string[];
  /** A `skipped` step had nothing to do. A `waiting` step is deferred. */
  readonly state: 'done' | 'skipped' | 'waiting';
  readonly ranAt: string;
  readonly reason: string;
  /** Why the next build will or may run the step again. */
  readonly stale: string | null;
}

export interface ShownComment {
  readonly id: string;
  readonly docket: string;
  /** The latest correction, or else the name in the record. */
  readonly submitter: string | null;
  /** Set if someone corrected the submitter. `agencyName` is the name in the record, which `combined.md` keeps. */
  readonly correction: {
    readonly by: string | null;
    readonly at: string | null;
    readonly agencyName: string | null;
  } | null;
  readonly title: string | null;
  readonly received: string | null;
  readonly posted: string | null;
  readonly withdrawn: boolean;
  readonly withdrawnReason: string | null;
  readonly url: string | null;
  readonly tags: readonly string[];
  /** Each of your own tags, once for every person who gave it. */
  readonly tagged: readonly SignedTag[];
  /** The latest of `notes`. */
  readonly note: string | null;
  /** Each person's note, with the latest last. */
  readonly notes: readonly SignedText[];
  /** The comment's group, with what its writer added to the form letter. */
  readonly group: MemberOfGroup | null;
  /** The path of `combined.md`, relative to the workspace. */
  readonly path: string;
  /** `combined.md` without its front matter. */
  readonly text: string;
  /** A build would write `combined.md` again. */
  readonly stale: boolean;
  /** With `why`: where the record came from, and each step. */
  readonly source?: readonly string[];
  readonly steps?: readonly ShownStep[];
  /** With `why`: steps that have no result, because they failed or have yet to run. */
  readonly pending?: readonly Pick<ShownStep, 'rule' | 'file' | 'reason'>[];
}

function shownStep(step: StepRecord, planned: readonly PlannedStep[]): ShownStep {
  const { rule, leaf, key, digest, ingredients, outputs = [], outcome, ranAtMs, reason } = step;
  return {
    rule,
    file: leaf || null,
    version: ingredients.find(([name]) => name === VERSION_SETTING)![2],
    key,
    digest,
    inputs: ingredients
      .filter(([name, , inputDigest]) => name !== VERSION_SETTING && inputDigest !== '')
      .map(([name, file, inputDigest]) => ({ name: name.trim(), file: file || null, digest: inputDigest })),
    outputs: outputs.map(([path]) => path),
    state: outcome === 'skipped' || outcome === 'waiting' ? outcome : 'done',
    ranAt: utcInstant(ranAtMs),
    reason,
    stale: planned.find((next) => next.rule === rule && next.leaf === leaf)?.reason ?? null,
  };
}

export async function show(
  context: Context,
  id: string,
  { why = false }: ShowOptions = {},
): Promise<ShownComment> {
  const { layout } = context;
  refuseGroupId(id, `To see it, run: pipeline groups ${id}`);
  const { docket, comment } = findComment(layout, id);
  const path = join(layout.commentFolder(docket, comment), COMBINED_FILE);
  const { record, provenance } = readCommentFile(layout, docket, comment);
  if (!record.withdrawn && !existsSync(path)) {
    const command = readSeal(layout, docket) ? `build comment:${comment} --force --offline` : 'build';
    throw new PipelineError('not-built', `${comment} has no ${COMBINED_FILE}.`, `Run: pipeline ${command}`);
  }
  const combined = record.withdrawn ? '' : readFileSync(path, 'utf8');
  const { tags, notes, corrections } = readSignedCoding(layout, docket, comment);
  const correction = corrections.at(-1);

  return reading(context, ruleSetIn(context), async (session) => {
    const planned: PlannedStep[] = [];
    for await (const node of plan(session, { trees: [{ tree: docket, branches: [comment] }] })) {
      if (node.kind === 'present') planned.push(...node.steps);
    }
    const logged = session.log.record({ tree: docket, branch: comment });
    return {
      id: comment,
      docket,
      submitter: correction?.text ?? submitterOf(record),
      correction: correction
        ? { by: correction.by, at: correction.at, agencyName: submitterOf(record) }
        : null,
      title: record.title,
      received: easternDay(record.received),
      posted: easternDay(record.posted),
      withdrawn: record.withdrawn,
      withdrawnReason: record.withdrawnReason,
      url: commentLink(comment),
      tags: tagsOf(layout, docket, comment),
      tagged: tags,
      note: notes.at(-1)?.text ?? null,
      notes,
      group: (record.withdrawn ? undefined : memberOfGroup(layout, docket, comment)) ?? null,
      path: relative(layout.root, path),
      text: combined.replace(/^---\n.*?\n---\n\n?/s, ''),
      stale: planned.some(
        ({ rule, certainty }) => certainty === 'will' && (rule === EXTRACT || rule === COMBINE),
      ),
      ...(why && {
        source: provenance ? describeProvenance(provenance) : ['Added to the workspace by hand.'],
        steps: (logged?.steps ?? []).map((step) => shownStep(step, planned)),
        pending: planned
          .filter(({ rule, leaf }) => !findStep(logged, rule, leaf))
          .map(({ rule, leaf, reason }) => ({ rule, file: leaf || null, reason })),
      }),
    };
  });
}
