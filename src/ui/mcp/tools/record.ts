// The tools that say what the workspace holds, and who wrote it.

import { z } from 'zod';
import { CITE_OPTION } from '../../search-options.ts';
import { dockets, paging, parametersOf, quote } from '../calls/parameters.ts';
import { bounded, gapsIn, paged, pageOf } from '../calls/results.ts';
import { defineTool } from '../calls/tool.ts';

export const statusTool = defineTool({
  name: 'status',
  description:
    'Lists the dockets that are held, as of the last build: their comments and attachments, whether every posted comment is `proven` to be held, and how many `gaps` there are. Start here. With `gapsOf`, it lists the gaps of one docket.',
  parameters: {
    docket: dockets,
    gapsOf: z
      .string()
      .optional()
      .describe("list this docket's gaps: what was not fetched or not read, and why"),
    ...paging('dockets or gaps', 25),
  },
  async run(workspace, { docket, gapsOf, limit, offset }) {
    const status = await workspace.quickStatus(
      gapsOf === undefined
        ? { dockets: docket?.length ? docket : undefined }
        : { dockets: [gapsOf], listGaps: { limit, offset } },
    );
    const trouble = bounded({ failures: status.failures, cacheIsDamaged: status.cacheIsDamaged });
    const rows = status.dockets.map(({ listedGaps: _listed, ...row }) => row);
    if (gapsOf === undefined) return { ...trouble, ...pageOf('dockets', rows, { limit, offset }) };
    const { listedGaps = [], gaps: total = 0 } = status.dockets[0] ?? {};
    return { ...trouble, dockets: rows.map(bounded), ...paged('gaps', listedGaps, { offset, total }) };
  },
});

export const organizationsTool = defineTool({
  name: 'organizations',
  description:
    "Lists the organizations that commented, those with the most comments first, with each spelling of their names. Pass a name as `submitter` to `search` for an organization's comments.",
  parameters: { docket: dockets, ...paging('organizations', 50) },
  async run(workspace, input) {
    const gaps = await gapsIn(workspace, input.docket);
    const { organizations } = await workspace.orgs({ targets: input.docket });
    return { gaps, ...pageOf('organizations', organizations, input) };
  },
});

export const formLettersTool = defineTool({
  name: 'form_letters',
  description:
    "Lists a docket's groups of form letters, largest first, with how each opens. Read a group's `representative` with `read_comment`, or pass its id as `group` to `search`.",
  parameters: { docket: z.string().describe("the docket's id"), ...paging('groups', 20) },
  async run(workspace, { docket, limit, offset }) {
    const { groups, total, ...facts } = await workspace.docketGroups(docket, { limit, offset });
    return {
      ...facts,
      gaps: await gapsIn(workspace, [docket]),
      ...paged('groups', groups, { offset, total }),
    };
  },
});

export const checkQuoteTool = defineTool({
  name: 'check_quote',
  description:
    'Holds a quotation against the record. The result is `exact`, `differs` (with the passage as it was written) or `not found`, with a citation. Check every quotation before you give it to the user.',
  parameters: {
    quote: quote.describe('the quotation, without quote marks around it'),
    id: z.string().optional().describe('the comment that it is said to be from; no other is then tried'),
    docket: dockets,
    ...parametersOf([CITE_OPTION]),
  },
  async run(workspace, { quote: text, id, docket, ...style }) {
    const comment = id === undefined ? undefined : await workspace.locate(id);
    const gaps = await gapsIn(workspace, comment ? [comment.docket] : docket);
    const targets = comment ? [`comment:${comment.id}`] : docket;
    return { ...bounded(await workspace.checkQuote(text, { ...style, targets })), gaps };
  },
});
