// Reads one page of a bucket's listing.

import { SaxesParser } from 'saxes';
import { fastHash } from '../../../cache/hashes.ts';

type Fields = Record<string, string | undefined>;

interface Listing {
  readonly contents: readonly Fields[];
  readonly page: Fields;
}

/** Returns undefined unless the text is a whole ListBucketResult. */
function parseListing(xml: string): Listing | undefined {
  const parser = new SaxesParser();
  const contents: Fields[] = [];
  const page: Fields = {};
  const open: string[] = [];
  let root: string | undefined;
  let text = '';
  parser.on('opentag', ({ name }) => {
    root ??= name;
    if (name === 'Contents') contents.push({});
    open.push(name);
    text = '';
  });
  parser.on('text', (piece) => (text += piece));
  parser.on('closetag', ({ name }) => {
    open.pop();
    const owner = open.length === 1 ? page : open.at(-1) === 'Contents' ? contents.at(-1) : undefined;
    if (owner) owner[name] = text;
  });
  try {
    parser.write(xml).close();
  } catch {
    return undefined;
  }
  return root === 'ListBucketResult' ? { contents, page } : undefined;
}

export interface BucketPage {
  /** Covers the objects alone, since a bucket may give another continuation token each time. */
  readonly digest: string;
  /** Undefined if the page is empty. */
  readonly firstKey: string | undefined;
  readonly lastKey: string | undefined;
  readonly isTruncated: boolean;
  readonly nextToken: string | undefined;
  contents(): readonly Fields[];
}

const [OPENING, CLOSING] = ['<Contents>', '</Contents>'];

/**
 * Returns undefined unless the bytes are a whole listing. If the objects have the `known` digest, only the first and
 * the last are parsed until the rest are asked for.
 */
export function readBucketPage(xml: Buffer, known: string | undefined): BucketPage | undefined {
  const [start, lastStart] = [xml.indexOf(OPENING), xml.lastIndexOf(OPENING)];
  const digest = fastHash(start < 0 ? xml : xml.subarray(start, xml.lastIndexOf(CLOSING)));
  const isAbridged = digest === known && start < lastStart;
  const listing = parseListing(
    isAbridged
      ? xml.toString('utf8', 0, xml.indexOf(CLOSING) + CLOSING.length) + xml.toString('utf8', lastStart)
      : xml.toString(),
  );
  return (
    listing && {
      digest,
      firstKey: listing.contents[0]?.Key,
      lastKey: listing.contents.at(-1)?.Key,
      isTruncated: listing.page.IsTruncated === 'true',
      nextToken: listing.page.NextContinuationToken,
      contents: () => (isAbridged ? parseListing(xml.toString())! : listing).contents,
    }
  );
}
