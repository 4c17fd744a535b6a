// A mirror over HTTP: a public S3 bucket, listed with ListObjectsV2 and read with no signature.

import { outage, SourceFault } from '../../services/http/fault.ts';
import { readBody, type Service } from '../../services/http/service.ts';
import type { ListedObject } from '../save/listed-objects.ts';
import type { Chunks } from '../save/staging.ts';
import { type BucketPage, readBucketPage } from './bucket-page.ts';
import { checkedAgainstEtag } from './etag.ts';
import {
  folderKey,
  type ListingPage,
  type Mirror,
  type MirrorFolderName,
  onlyTombstones,
  strayTombstonesKey,
} from './mirror.ts';

/** A full page of 1,000 keys is about 400 kB. */
const LARGEST_LISTING_BYTES = 16 * 2 ** 20;
/** Extra bytes to allow, so that an error page can be read in place of a small object. */
const SLACK_BYTES = 2 ** 16;

/** How many pages of one folder are asked for at once, where an earlier listing shows where each starts. */
const PAGES_AHEAD = 16;

function objectsIn(page: BucketPage, parent: string, folder: MirrorFolderName): ListedObject[] {
  return page.contents().flatMap(({ Key = '', Size, ETag, LastModified }) => {
    const name = Key.slice(parent.length);
    if (!Key.startsWith(parent) || !name || name.includes('/')) return [];
    const size = Number(Size) || 0;
    return [{ folder, name, size, version: `${size}:${ETag || LastModified}`.replaceAll(/["/]/g, '') }];
  });
}

export class BucketMirror implements Mirror {
  readonly isRemote = true;
  /** Objects are small and far away, so the time goes in round trips. S3 allows 5,500 reads a second. */
  readonly concurrency = 96;
  readonly #service: Service;

  constructor(service: Service) {
    this.#service = service;
  }

  async *list(
    docket: string,
    folder: MirrorFolderName,
    prefix: string,
    earlier: ReadonlyMap<string, string> = new Map(),
  ): AsyncGenerator<ListingPage> {
    yield* this.#listUnder(`${folderKey(docket, folder)}/`, folder, prefix, earlier);
    const strays = strayTombstonesKey(docket, folder);
    if (strays) yield* onlyTombstones(this.#listUnder(`${strays}/`, folder, prefix, earlier));
  }

  /**
   * A page is named for the key before its first. A page that was asked for ahead is used only if the page before it
   * still ends at that key, so the result is the same as if each page had been asked for in turn.
   */
  async *#listUnder(
    parent: string,
    folder: MirrorFolderName,
    prefix: string,
    earlier: ReadonlyMap<string, string>,
  ): AsyncGenerator<ListingPage> {
    const ask = (name: string, resume: string): Promise<BucketPage> =>
      this.#listPage(`prefix=${encodeURIComponent(parent + prefix)}${resume}`, earlier.get(name));
    const starts = [...earlier.keys()].filter((name) => name.startsWith(parent) && name !== parent);
    const ahead = new Map<string, Promise<BucketPage | undefined>>();
    const askAhead = (): void => {
      for (const start of starts.splice(0, PAGES_AHEAD - ahead.size)) {
        // If the page is needed after all, asking for it in turn meets the same fault.
        ahead.set(
          start,
          ask(start, `&start-after=${encodeURIComponent(start)}`).catch(() => undefined),
        );
      }
    };

    const tokens = new Set<string>();
    let [name, resume] = [parent, ''];
    try {
      for (;;) {
        askAhead();
        const early = await ahead.get(name);
        ahead.delete(name);
        // A server that ignores `start-after` answers with its first page.
        const page = early?.firstKey && early.firstKey > name ? early : await ask(name, resume);
        if (page.lastKey) yield { name, digest: page.digest, objects: () => objectsIn(page, parent, folder) };
        if (!page.isTruncated) return;
        const token = page.nextToken;
        if (!token || tokens.has(token)) throw new SourceFault('The mirror cut its listing short.');
        tokens.add(token);
        [name, resume] = [page.lastKey ?? name, `&continuation-token=${encodeURIComponent(token)}`];
      }
    } finally {
      await Promise.all(ahead.values());
    }
  }

  read<Result>(
    docket: string,
    object: ListedObject,
    consume: (chunks: Chunks) => Promise<Result>,
  ): Promise<Result> {
    const path = `/${folderKey(docket, object.folder)}/${encodeURIComponent(object.name)}`;
    return this.#service.get(path, { maxBytes: object.size + SLACK_BYTES }, (reply) => {
      if (reply.status !== 200) {
        throw new SourceFault(`The mirror answered HTTP ${reply.status} for an object that it lists.`);
      }
      return consume(checkedAgainstEtag(reply, object));
    });
  }

  #listPage(query: string, known: string | undefined): Promise<BucketPage> {
    const options = { maxBytes: LARGEST_LISTING_BYTES };
    return this.#service.get(`/?list-type=2&${query}`, options, async ({ status, body }) => {
      const listing = status === 200 && readBucketPage(await readBody(body), known);
      if (listing) return listing;
      throw this.#service.stop(
        outage(
          `The mirror at ${this.#service.origin} did not answer with a bucket listing (HTTP ${status}).`,
          'Check that PIPELINE_MIRROR is the address of a public S3 bucket, or set it to "off".',
        ),
      );
    });
  }
}
