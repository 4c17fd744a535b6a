// Finds the form letter of each comment that a model is to be asked about, as the groups will be when it is asked.

import { plan } from '../../../graph/plan.ts';
import type { Request } from '../../../graph/request.ts';
import type { BranchRef, RowChange } from '../../../graph/store.ts';
import { type GroupRows, groupsRule } from '../../../rules/groups.ts';
import { type ModelInputs, plainCommentOf } from '../../../rules/model/ask.ts';
import { sentencesToSend } from '../../../rules/model/pieces.ts';
import { MODEL } from '../../../rules/names.ts';
import { GroupsAhead } from '../../stores/groups/groups-ahead.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import type { Session } from '../session/session.ts';
import { COPIES_COMPARED, SharedText } from './shared-text.ts';

/** A comment whose files have yet to be read is left as it is. */
async function* changesToGroups(session: Session, request: Request): AsyncGenerator<RowChange<GroupRows>> {
  for await (const node of plan(session, request)) {
    if (node.kind === 'gone') yield node.ref;
    if (node.kind !== 'present' || !node.steps.some(({ rule }) => rule === groupsRule.name)) continue;
    const inputs = node.inputsOf(groupsRule.name) as ModelInputs | undefined;
    // The rule asks nothing of its context.
    if (inputs)
      yield { ...node.ref, rows: { digest: '', value: await groupsRule.run(inputs, undefined as never) } };
  }
}

export class FormLetters {
  readonly #session: Session;
  readonly #groups: GroupsAhead;
  readonly #byGroup = new Map<number, SharedText>();

  private constructor(session: Session, groups: GroupsAhead) {
    this.#session = session;
    this.#groups = groups;
  }

  /** Close it when done. */
  static async after(layout: Layout, session: Session, request: Request): Promise<FormLetters> {
    return new FormLetters(session, await GroupsAhead.after(layout, changesToGroups(session, request)));
  }

  /** Returns undefined for a comment that is in no group. */
  async of({ tree, branch }: BranchRef): Promise<SharedText | undefined> {
    const group = this.#groups.groupOf({ tree, branch });
    if (group === undefined) return undefined;
    if (this.#byGroup.has(group)) return this.#byGroup.get(group);
    const branches = this.#groups.differingMembersOf(group, COPIES_COMPARED);
    const letter = new SharedText();
    for await (const node of plan(this.#session, { trees: [{ tree, branches }] })) {
      const inputs = node.kind === 'present' && (node.inputsOf(MODEL) as ModelInputs | undefined);
      if (inputs) letter.add(sentencesToSend(plainCommentOf(inputs)));
    }
    letter.forgetUnshared();
    this.#byGroup.set(group, letter);
    return letter;
  }

  close(): void {
    this.#groups.close();
  }
}
