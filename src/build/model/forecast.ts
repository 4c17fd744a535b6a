// Counts what a build will send to the language model. It runs the rule's own code against the stored answers, with
// a client that only counts, so it cannot disagree with the build.

import { sha256 } from '../../../cache/hashes.ts';
import { plan } from '../../../graph/plan.ts';
import type { Request } from '../../../graph/request.ts';
import { findingsFor, type ModelInputs } from '../../../rules/model/ask.ts';
import type { Piece } from '../../../rules/model/pieces.ts';
import type { ModelClient } from '../../../rules/model/question.ts';
import { MODEL } from '../../../rules/names.ts';
import { counted, grouped } from '../../figures.ts';
import { tokensIn } from '../../services/models/asker.ts';
import { chatHostsOf } from '../../services/models/chat-hosts.ts';
import type { Host } from '../../services/models/host.ts';
import type { ModelSettings } from '../../workspace/config/model.ts';
import type { Context } from '../../workspace/context.ts';
import { type Layout, TOPICS_FILE } from '../../workspace/paths/layout.ts';
import type { ModelForecast } from '../reports/model-report.ts';
import type { Session } from '../session/session.ts';
import { FormLetters } from './form-letters.ts';
import { Rehearsal } from './rehearsal.ts';
import type { SharedText } from './shared-text.ts';

export interface Forecast {
  readonly counts: ModelForecast;
  /** How much of the comments' own text the requests hold. */
  readonly characters: number;
  /** How many comments the build will not begin, because of `maxRequests`. */
  readonly waiting: number;
  /** The `commentKey` of each comment whose step will run. */
  readonly comments: ReadonlySet<string>;
  /** Parts a comment's sentences as they were parted for the counts. */
  readonly separate: (sentences: Piece) => Piece[];
}

export const commentKey = (docket: string, id: string): string => `${docket}/${id}`;

const digestOf = (sentences: Piece): string => sha256(sentences.map(({ key }) => key).join('\n'));

/**
 * Answers cost money, so `--force` asks again only when `--only` names the rule. Nothing is skipped, so that a comment
 * whose OCR was left for later counts as unread, and is not sent both before and after.
 */
export function requestForModel(request: Request): Request {
  const force = request.force && request.only?.includes(MODEL);
  return { ...request, force, skip: [], only: force ? [MODEL] : request.only };
}

export async function forecast(
  layout: Layout,
  session: Session,
  settings: ModelSettings,
  request: Request,
  signal?: AbortSignal,
): Promise<Forecast> {
  let [requests, tokens, characters, later, unread, waiting] = [0, 0, 0, 0, 0, 0];
  const comments = new Set<string>();
  // A form letter is found by the text, because the build may begin with another exact copy than the one counted here.
  const letters = new Map<string, SharedText | undefined>();
  const separate = (sentences: Piece): Piece[] =>
    letters.get(digestOf(sentences))?.separate(sentences) ?? [sentences];
  const rehearsal = new Rehearsal(session, request.force === true);
  let formLetters: FormLetters | undefined;
  const client: ModelClient = {
    concurrency: 1,
    async separate(record, sentences) {
      formLetters ??= await FormLetters.after(layout, session, request);
      const digest = digestOf(sentences);
      if (!letters.has(digest))
        letters.set(digest, await formLetters.of({ tree: record.docket, branch: record.id }));
      return separate(sentences);
    },
    async ask(question) {
      if (requests === settings.maxRequests) {
        later++;
        rehearsal.postponed++;
      } else {
        requests++;
        tokens += tokensIn(question, settings);
        characters += question.text.length;
      }
      return [];
    },
    noteDropped: () => {},
  };
  try {
    for await (const node of session.rules.get(MODEL) ? plan(session, request) : []) {
      if (signal?.aborted) break;
      if (node.kind !== 'present' || !node.steps.some(({ rule }) => rule === MODEL)) continue;
      const inputs = node.inputsOf(MODEL) as ModelInputs | undefined;
      if (!inputs) {
        unread++;
        continue;
      }
      const key = commentKey(node.ref.tree, node.ref.branch);
      const before = { requests, postponed: rehearsal.postponed };
      comments.add(key);
      await findingsFor(inputs, settings, client, rehearsal);
      // The comment on which the limit falls is begun, so that a long letter is finished over several builds.
      if (rehearsal.postponed === before.postponed || requests > before.requests) continue;
      comments.delete(key);
      waiting++;
    }
  } finally {
    formLetters?.close();
  }
  const counts = { requests, tokens, ...(later > 0 && { later }), ...(unread > 0 && { unread }) };
  return { counts, characters, waiting, comments, separate };
}

/** Returns sentences on how much text will go to which host. */
export function describeForecast(
  { counts: { requests, tokens, later }, characters }: Forecast,
  { name }: ModelSettings,
  hosts: readonly Host[],
): string[] {
  const where = `${name} (${hosts.map(({ label }) => label).join(', ')})`;
  return [
    requests > 0 &&
      `${counted(characters, 'character')} of comments will go to ${where}, in ${counted(requests, 'request')}. With the topics, that is about ${grouped(tokens)} tokens.`,
    later && `model.maxRequests leaves ${counted(later, 'more request')} for later builds.`,
  ].filter((sentence) => typeof sentence === 'string');
}

export async function forecastForDryRun(
  context: Context,
  session: Session,
  settings: ModelSettings,
  request: Request,
): Promise<{ model: ModelForecast; notices: string[] }> {
  const found = await forecast(context.layout, session, settings, requestForModel(request));
  const notices = describeForecast(found, settings, chatHostsOf(settings, context));
  const { unread } = found.counts;
  if (unread)
    notices.push(
      `The requests for ${counted(unread, 'comment')} cannot be counted until the files are read. To read them and send nothing, set model.maxRequests to 0 and build.`,
    );
  if (!(await session.topics.outline())?.outline.list.length)
    notices.push(`The model is asked nothing until ${TOPICS_FILE} has a topic.`);
  return { model: found.counts, notices };
}
