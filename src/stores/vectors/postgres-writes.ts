// Writes a batch of changes to Postgres in a few statements. The caller holds a transaction.

import type { BranchRef, RowChange } from '../../../graph/store.ts';
import type { Space, VectorRows } from '../../../rules/embed.ts';
import { dimensionsOf, vectorBytes } from '../../../rules/embed/vector-bytes.ts';
import { tableOf, toWire } from './postgres-schema.ts';
import { NAMED_BRANCHES, type Place } from './postgres-search.ts';
import type { StoredSpace } from './vector-store.ts';

const VECTORS_PER_STATEMENT = 500;

type Filled = Required<RowChange<VectorRows>>;

/** Keys of vectors, by space. */
type Released = { space: number; keys: Buffer[] }[];

export const spacesOf = ({
  client,
  workspace,
}: Pick<Place, 'client' | 'workspace'>): Promise<StoredSpace[]> =>
  client.query(
    'SELECT id, model, digest, dimensions FROM pipeline.vector_spaces WHERE workspace = $1 ORDER BY id',
    [workspace],
  );

export async function removeSpace(
  { client, workspace }: Pick<Place, 'client' | 'workspace'>,
  space: StoredSpace,
): Promise<void> {
  await client.query(`DROP TABLE IF EXISTS ${tableOf(space)}`);
  await client.query('DELETE FROM pipeline.vector_chunks WHERE space = $1', [space.id]);
  await client.query('DELETE FROM pipeline.vector_branches WHERE workspace = $1 AND space = $2', [
    workspace,
    space.id,
  ]);
  await client.query('DELETE FROM pipeline.vector_spaces WHERE id = $1', [space.id]);
}

async function createSpace(
  { client, workspace, pgvector }: Place,
  { model, digest }: Space,
  dimensions: number,
): Promise<StoredSpace> {
  const id = await client.value<number>(
    'INSERT INTO pipeline.vector_spaces (workspace, model, digest, dimensions) VALUES ($1, $2, $3, $4) RETURNING id',
    [workspace, model, digest, dimensions],
  );
  const space = { id: id!, model, digest, dimensions };
  await client.query(
    `CREATE TABLE ${tableOf(space)} (key bytea PRIMARY KEY, vector ${pgvector.schema}.vector(${dimensions}) NOT NULL)`,
  );
  // Otherwise one of over 500 dimensions is kept apart from its row, which makes an exact search several times slower.
  await client.query(`ALTER TABLE ${tableOf(space)} ALTER vector SET STORAGE MAIN`);
  // ANALYZE would copy short vectors into the catalog, where no withdrawal reaches.
  await client.query(`ALTER TABLE ${tableOf(space)} ALTER vector SET STATISTICS 0`);
  return space;
}

const removeBranches = ({ client, workspace }: Place, refs: readonly BranchRef[]): Promise<Released> =>
  client.query(
    `WITH gone AS (
       DELETE FROM pipeline.vector_branches
       WHERE id = ANY (ARRAY(SELECT id FROM ${NAMED_BRANCHES})) RETURNING id),
     released AS (
       DELETE FROM pipeline.vector_chunks WHERE owner = ANY (ARRAY(SELECT id FROM gone)) RETURNING space, key)
     SELECT space, array_agg(DISTINCT key) AS keys FROM released GROUP BY space`,
    [workspace, refs.map(({ tree }) => tree), refs.map(({ branch }) => branch)],
  );

/** Each vector is a binary parameter, which is a third of the size of its text and needs no parsing. */
async function insertVectors(
  { client }: Place,
  space: StoredSpace,
  changes: readonly Filled[],
): Promise<void> {
  const vectors = [
    ...new Map(changes.flatMap(({ rows }) => rows.value.chunks.map(({ key, vector }) => [key, vector]))),
  ];
  for (let at = 0; at < vectors.length; at += VECTORS_PER_STATEMENT) {
    const some = vectors.slice(at, at + VECTORS_PER_STATEMENT);
    const places = some.map((_, row) => `($${2 * row + 1}, $${2 * row + 2})`);
    await client.query(
      `INSERT INTO ${tableOf(space)} VALUES ${places.join()} ON CONFLICT DO NOTHING`,
      some.flatMap(([key, vector]) => [Buffer.from(key, 'hex'), toWire(vectorBytes(vector))]),
    );
  }
}

async function insertBranches(
  { client, workspace }: Place,
  space: StoredSpace | null,
  changes: readonly Filled[],
): Promise<void> {
  const branches = changes.map(({ tree, branch, rows }) => ({ tree, branch, digest: rows.digest }));
  const chunks = changes.flatMap(({ tree, branch, rows }) =>
    rows.value.chunks.map(({ passage, start, end, key }, position) => ({
      tree,
      branch,
      position,
      passage,
      start,
      end,
      key,
    })),
  );
  await client.query(
    `WITH added AS (
       INSERT INTO pipeline.vector_branches (workspace, tree, branch, digest, space)
       SELECT $1, tree, branch, digest, $2 FROM json_to_recordset($3) AS given (tree text, branch text, digest text)
       RETURNING id, tree, branch)
     INSERT INTO pipeline.vector_chunks
     SELECT id, position, passage, start, "end", $2, decode(key, 'hex') FROM added JOIN json_to_recordset($4)
       AS given (tree text, branch text, position integer, passage integer, start integer, "end" integer, key text)
       USING (tree, branch)`,
    [workspace, space?.id ?? null, JSON.stringify(branches), JSON.stringify(chunks)],
  );
}

export async function writeChanges(place: Place, changes: readonly RowChange<VectorRows>[]): Promise<void> {
  const { client } = place;
  const released = await removeBranches(place, changes);
  const spaces = await spacesOf(place);
  const bySpace = new Map<StoredSpace | null, Filled[]>();
  for (const change of changes.filter((one): one is Filled => one.rows !== undefined)) {
    const { space, chunks } = change.rows.value;
    const dimensions = space ? dimensionsOf(chunks[0]!.vector) : 0;
    let stored =
      space &&
      spaces.find(
        (one) => one.model === space.model && one.digest === space.digest && one.dimensions === dimensions,
      );
    if (stored === undefined) spaces.push((stored = await createSpace(place, space!, dimensions)));
    if (!bySpace.get(stored)?.push(change)) bySpace.set(stored, [change]);
  }
  for (const [space, filled] of bySpace) {
    if (space) await insertVectors(place, space, filled);
    await insertBranches(place, space, filled);
  }

  for (const { space: id, keys } of released) {
    const space = spaces.find((one) => one.id === id)!;
    await client.query(
      `DELETE FROM ${tableOf(space)} AS vectors WHERE key = ANY ($1)
       AND (SELECT true FROM pipeline.vector_chunks WHERE space = ${id} AND key = vectors.key LIMIT 1) IS NULL`,
      [keys],
    );
    if (!(await client.value(`SELECT true FROM ${tableOf(space)} LIMIT 1`))) await removeSpace(place, space);
  }
}
