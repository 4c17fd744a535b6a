// A small docket with a form letter, its versions, and every other kind of comment.

import { commentId, DOCKET, QuickRig } from '../../../support/rig.ts';

export const LETTER =
  'I urge the agency to keep the fee waiver for families with low incomes. The new fees would put citizenship out of reach for my neighbors. Processing times have grown longer in every year of the last decade. Congress should fund the service as it funds the others.';
export const ADDED = 'My own mother waited eleven years and could never have paid this much.';
export const OWN = 'The fees are fair. Applicants should bear the cost of their own paperwork.';

export const TOPICS = 'topics:\n  - id: fees\n    title: Higher fees\n  - id: delays\n    title: Delays\n';

export async function reviewedDocket(topics = TOPICS) {
  const rig = new QuickRig();
  const mirror = rig.withMirror();
  const put = (number: number, comment: string | object) =>
    mirror.put(DOCKET, commentId(number), typeof comment === 'string' ? { comment } : comment);
  put(1, LETTER);
  put(2, LETTER);
  put(3, `Dear Director,<br/>${LETTER}<br/>Sincerely,<br/>Jane Roe<br/>Dayton, OH 45402`);
  put(4, `${LETTER} ${ADDED}`);
  put(5, LETTER.replace('keep', 'end'));
  put(6, OWN);
  put(7, { comment: 'Our survey of clinics is attached.', missing: ['attachment_1.pdf'] });
  put(8, { withdrawn: true });
  rig.write('topics.yaml', topics);
  const workspace = await rig.library();
  const build = () => workspace.build({ targets: [DOCKET], offline: true });
  await build();
  return { rig, workspace, put, build };
}

export const ids = (...numbers: number[]) => numbers.map(commentId);
