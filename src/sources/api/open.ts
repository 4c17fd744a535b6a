// Opens the API for one pull.

import { looksPublished } from '../../workspace/paths/ids.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';
import { lineIn } from '../contract/json-fields.ts';
import type { DocumentSearch, FoundDocument } from '../federal-register/discover.ts';
import type { SourceClient } from '../run/source.ts';
import { type DocketPull, eachPublishedDocket } from '../update/docket-pull.ts';
import type { PullContext } from '../update/pull-context.ts';
import { ApiClient, type Query } from './client.ts';
import { fetchFirstPages, type FirstPages, showsNoChange } from './first-pages.ts';
import { Pacer } from './pacer.ts';
import { ApiPull } from './pull-api.ts';
import { docketOf, readDetail } from './responses.ts';
import { apiAddress, type ApiSettings } from './settings.ts';

async function locate(api: ApiClient, id: string): Promise<SelectedDocket | undefined> {
  for (const collection of ['comments', 'documents'] as const) {
    const detail = await api.detail(collection, id);
    const item = detail.kind === 'found' ? readDetail(detail.response) : undefined;
    const docket = item && docketOf(item);
    if (docket && looksPublished(docket)) {
      return { id: docket, ...(collection === 'comments' && { comments: [id] }) };
    }
  }
  return undefined;
}

async function findDocuments(api: ApiClient, search: DocumentSearch): Promise<FoundDocument[]> {
  const query: Query =
    'federalRegisterNumber' in search
      ? { 'filter[frDocNum]': search.federalRegisterNumber }
      : { 'filter[agencyId]': search.agency, 'filter[searchTerm]': search.text };
  const { rows } = await api.list('documents', query);
  return rows.map((row) => ({ docket: docketOf(row) ?? '', title: lineIn(row.attributes.title) ?? '' }));
}

export function openApi(settings: ApiSettings, context: PullContext): SourceClient {
  const pacer = new Pacer((message) => context.notice(message), context.request.signal);
  const api = new ApiClient(context.connect(apiAddress(settings), 'api'), pacer, settings.key);
  const fetched = new Map<DocketPull, FirstPages>();
  return {
    async isUnchanged(docket) {
      const pages = await fetchFirstPages(api, docket.id);
      fetched.set(docket, pages);
      return showsNoChange(docket, pages);
    },
    pull: (dockets) =>
      eachPublishedDocket(dockets, async (docket) => {
        // If another source has brought news since, the pages may be older than that news.
        const pages = docket.hasChanged ? undefined : fetched.get(docket);
        fetched.delete(docket);
        if (!context.budget.cutShort) await new ApiPull(api, docket, pages).run();
      }),
    locate: (id) => locate(api, id),
    findDocuments: (search) => findDocuments(api, search),
  };
}
