// Describes suggestions.sqlite, which exists only while the workspace has an outline.

import { suggestRule } from '../../../rules/suggest.ts';
import { type SqliteKind, sqliteKind } from '../base/sqlite-kind.ts';
import { SUGGESTIONS_MIGRATIONS, SUGGESTIONS_STORE } from './schema.ts';
import { SuggestionsStore } from './suggestions-store.ts';

export const suggestions: SqliteKind<SuggestionsStore> = sqliteKind({
  name: SUGGESTIONS_STORE,
  rule: ({ model }, { hasOutline }) =>
    hasOutline ? suggestRule({ hasModel: model !== undefined }) : undefined,
  migrations: SUGGESTIONS_MIGRATIONS,
  open: (db) => new SuggestionsStore(db),
});
