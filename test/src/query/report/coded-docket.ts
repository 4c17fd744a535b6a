// A small docket with an outline and some coding: an organization that takes two positions, a form letter, and a sample.

import { commentId, inComment, QuickRig, type Rig } from '../../../support/rig.ts';

export const OUTLINE = `topics:
  - id: fees
    title: Fees
    response: |
      We have lowered the fee.

      It is now ten dollars.
    topics:
      - { id: late, title: Late fees }
  - { id: phones, title: Telephone visits, query: telephone }
  - { id: unused, title: Nobody raised this }
`;

export const SAYS = {
  cap: 'We support a cap on the annual fee.',
  late: 'We oppose any change to the late fee.',
  grace: 'The late fee should have a grace period of ten days.',
  form: 'The fee is more than my family can pay.',
  phone: 'Many of our patients have only a telephone at home.',
};

const FORM_LETTER = `I write about the proposal that was published last month. ${SAYS.form} Please withdraw it before it closes the only pharmacy in our town, and listen to the people who live here.`;

export const addComment = (rig: Rig, number: number, record: object) =>
  rig.write(
    inComment(number, 'comment.json'),
    JSON.stringify({ received: '2026-09-09T16:00:00Z', ...record }),
  );

/** `prepare` may add comments before the build. */
export async function codedDocket(prepare?: (rig: Rig) => void) {
  const rig = new QuickRig();
  rig.write('topics.yaml', OUTLINE);
  addComment(rig, 1, { organization: 'Harbor Bank', text: `${SAYS.cap}\n\n${SAYS.late}\n\n${SAYS.phone}` });
  addComment(rig, 2, { organization: 'The Harbor Bank', text: SAYS.grace });
  for (const number of [3, 4, 5])
    addComment(rig, number, { text: FORM_LETTER, duplicates: number === 5 ? 40 : 1 });
  addComment(rig, 6, {
    organization: 'Valley Clinic',
    text: 'A telephone visit saves a long drive for most people.',
  });
  addComment(rig, 7, {
    firstName: 'Ann',
    lastName: 'Lee',
    text: 'Thank you for reading all of these letters.',
  });
  prepare?.(rig);
  await rig.build();
  const workspace = await rig.library();
  const code = (number: number, topic: string, quote: string, position?, note?: string) =>
    workspace.code(commentId(number), topic, { quote, position, note, as: 'ana' });
  await code(1, 'fees', SAYS.cap, 'support', 'A private note');
  await code(1, 'late', SAYS.late, 'oppose');
  await code(1, 'phones', SAYS.phone);
  await code(2, 'late', SAYS.grace, 'change');
  await code(3, 'fees', SAYS.form, 'oppose');
  return { rig, workspace, code };
}
