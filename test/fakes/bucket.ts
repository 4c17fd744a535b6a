// A public S3 bucket that serves a folder: ListObjectsV2 and plain GETs.

import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Answer, type Asked, FakeServer } from './server.ts';

const escaped = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');

const xml = (body: string, status = 200): Answer => ({
  status,
  headers: { 'content-type': 'application/xml' },
  body: `<?xml version="1.0" encoding="UTF-8"?>\n${body}`,
});

export const s3Error = (status: number, code: string) => xml(`<Error><Code>${code}</Code></Error>`, status);

export class FakeBucket extends FakeServer {
  pageSize = 1000;
  readonly #folder: string;

  constructor(folder: string) {
    super();
    this.#folder = folder;
  }

  /** The names of the objects fetched since the last call, leaving out listings. */
  takeFetched(): string[] {
    return this.takePaths()
      .flatMap((path) => path.split('/').at(-1) || [])
      .toSorted();
  }

  protected answer({ url }: Asked): Answer {
    if (url.pathname === '/') return this.#list(url.searchParams);
    const path = join(this.#folder, decodeURIComponent(url.pathname));
    return existsSync(path) ? { body: readFileSync(path) } : s3Error(404, 'NoSuchKey');
  }

  #list(query: URLSearchParams): Answer {
    const prefix = query.get('prefix') ?? '';
    // Real tokens hold + / and =, which a client must percent-encode.
    const token = query.get('continuation-token');
    if (query.get('list-type') !== '2' || (token !== null && !token.startsWith('+/='))) {
      return s3Error(400, 'InvalidArgument');
    }
    const after = token ? Buffer.from(token.slice(3), 'base64').toString() : (query.get('start-after') ?? '');
    const parent = prefix.replace(/[^/]*$/, '');
    const names = existsSync(join(this.#folder, parent)) ? readdirSync(join(this.#folder, parent)) : [];
    const keys = names
      .map((name) => parent + name)
      .filter((key) => key.startsWith(prefix) && key > after)
      .toSorted();
    const page = keys.slice(0, this.pageSize);
    const contents = page.map((key) => {
      const bytes = readFileSync(join(this.#folder, key));
      const etag = escaped(`"${createHash('md5').update(bytes).digest('hex')}"`);
      return `<Contents><Key>${escaped(key)}</Key><LastModified>2026-08-03T14:05:09.000Z</LastModified><ETag>${etag}</ETag><Size>${bytes.length}</Size></Contents>`;
    });
    const isTruncated = keys.length > page.length;
    const next = `<NextContinuationToken>+/=${Buffer.from(page.at(-1) ?? '').toString('base64')}</NextContinuationToken>`;
    return xml(
      `<ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/"><Prefix>${escaped(prefix)}</Prefix>` +
        `<IsTruncated>${isTruncated}</IsTruncated>${isTruncated ? next : ''}${contents.join('')}</ListBucketResult>`,
    );
  }
}
