// Says what each address shows.

import { type Handler, Hono } from 'hono';
import { packageText } from '../../package-files.ts';
import { CHART_STYLE } from '../../query/report/chart.ts';
import { type Env, exchangeOf, sendView } from './answers.ts';
import { sendExport } from './files/download.ts';
import { sendOriginal } from './files/originals.ts';
import { toNextUnread } from './requests/next-unread.ts';
import type { PageRequest, Redirect, View } from './requests/page-request.ts';
import { commentView } from './views/comment/comment.ts';
import { docketsView, docketView } from './views/dockets/dockets.ts';
import { documentView } from './views/document.ts';
import { gapsView } from './views/gaps.ts';
import { groupsView, groupView } from './views/groups.ts';
import { noticeAnswersView } from './views/notice-answers.ts';
import { organizationsView } from './views/organizations.ts';
import { searchView } from './views/search.ts';
import { outlineView } from './views/topics/outline.ts';
import { reviewView } from './views/topics/review.ts';
import { topicView } from './views/topics/topic.ts';

/** A route takes the path's parameters in order. It returns undefined if it has sent the response itself. */
type Route = (pageRequest: PageRequest, ...parameters: string[]) => Promise<View | Redirect | undefined>;

const ROUTES: Readonly<Record<string, Route>> = {
  '/': docketsView,
  '/docket/:docket': docketView,
  '/gaps/:docket': gapsView,
  '/organizations/:docket': organizationsView,
  '/notice/:docket': noticeAnswersView,
  '/campaigns/:docket': groupsView,
  '/campaign/:group': groupView,
  '/topics': outlineView,
  '/topic/:id': topicView,
  '/review': reviewView,
  '/next': toNextUnread,
  '/search': searchView,
  '/export/:format': sendExport,
  '/comment/:docket/:id': commentView,
  '/document/:collection/:name': documentView,
  '/original/:docket/:id/:file': sendOriginal,
};

/** `scripts/bundle.js` makes these from `browser/`. */
const ASSET_TYPES = {
  'page.css': 'text/css; charset=utf-8',
  'page.js': 'text/javascript; charset=utf-8',
  'workbench.js': 'text/javascript; charset=utf-8',
  'icon.svg': 'image/svg+xml',
};

const asset =
  (name: keyof typeof ASSET_TYPES): Handler<Env> =>
  (context) =>
    context.body(packageText(`dist/assets/${name}`) + (name === 'page.css' ? CHART_STYLE : ''), 200, {
      'Content-Type': ASSET_TYPES[name],
    });

export function pageRoutes(): Hono<Env> {
  const app = new Hono<Env>();
  for (const [path, route] of Object.entries(ROUTES)) {
    const names = path.match(/(?<=:)\w+/g) ?? [];
    app.get(path, async (context) => {
      const exchange = exchangeOf(context);
      const dockets = (await exchange.workspace.dockets()).map(({ id }) => id);
      return sendView(
        context,
        await route({ ...exchange, dockets }, ...names.map((name) => context.req.param(name)!)),
      );
    });
  }
  for (const name of Object.keys(ASSET_TYPES) as (keyof typeof ASSET_TYPES)[])
    app.get(`/assets/${name}`, asset(name));
  // A browser asks for this when it shows an original.
  return app.get('/favicon.ico', asset('icon.svg'));
}
