// A workspace with an outline, whose comments come from a mirror that a test can change.

import type { ExcerptsOptions, Workspace } from '../../../../src/index.ts';
import { type InventedComment } from '../../../support/mirror.ts';
import { filesHolding } from '../../../support/raw-bytes.ts';
import { commentId, DOCKET, QuickRig } from '../../../support/rig.ts';

export const LETTER = [
  'I write about the proposed rule on medical credit cards, which matters to my whole family.',
  'Deferred interest traps patients who were never told the true price of their care.',
  'The agency should cap late fees at eight dollars, and should publish every complaint that it gets.',
  'Hospitals must screen each patient for charity care before they offer any loan or card at all.',
  'Thank you for reading this letter, and for acting quickly to protect people from these products.',
];

export const paragraphs = (...texts: string[]) => texts.join('<br/><br/>');

export class CodingRig extends QuickRig {
  mirror = this.withMirror();
  workspace!: Workspace;

  /** The comments are numbered from 1. */
  static async of(comments: (string | InventedComment)[], outline = '') {
    const rig = new CodingRig();
    rig.config(`dockets: ['${DOCKET}'], withdrawn: 'delete'`);
    rig.write(
      'topics.yaml',
      `topics:\n  - { id: fees, title: Fees }\n  - { id: care, title: Care }\n${outline}`,
    );
    comments.forEach((comment, at) => rig.post(at + 1, comment));
    rig.workspace = await rig.library();
    await rig.rebuild();
    return rig;
  }

  post(number: number, comment: string | InventedComment) {
    this.mirror.put(DOCKET, commentId(number), typeof comment === 'string' ? { comment } : comment);
  }

  async rebuild() {
    const { failures } = await this.workspace.build({ jobs: 1 });
    if (failures.length > 0) throw new Error(JSON.stringify(failures));
  }

  excerpts = async (options?: ExcerptsOptions) => (await this.workspace.excerpts(options)).excerpts;

  /** The numbers of the comments that count for a topic. */
  async counted(topic: string) {
    const placed = await this.excerpts({ topic, members: true, state: 'placed', suggested: 'exclude' });
    return placed.map(({ id }) => Number(id.slice(-4)));
  }

  filesWith = (words: string) => filesHolding(this.root, words);
}
