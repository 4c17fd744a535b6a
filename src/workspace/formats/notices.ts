// `data/rules/<docket>/`: each notice (a Federal Register document) as XML, PDF or HTML, and a JSON file of its details.

import { readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { statIfPresent } from '../../../cache/stat-record.ts';
import type { DocketDocument, DocketRecord, Proposal } from '../../../rules/record.ts';
import { roleInCommentFolder } from '../paths/file-roles.ts';
import { canonicalId } from '../paths/ids.ts';
import type { Layout } from '../paths/layout.ts';
import { formatJson, isObject, parseVersionedJson } from './json-file.ts';

const VERSION = 1;

/** Raise this when `notice-xml.ts` would read a file differently. */
export const XML_READER_VERSION = 1;
/** Raise this when `notice-text-edition.ts` would read a file differently. */
export const TEXT_EDITION_READER_VERSION = 2;
// The longest notices, such as a physician fee schedule, are about a tenth of this.
export const LARGEST_XML_BYTES = 128 * 2 ** 20;

export interface Published extends Proposal {
  readonly volume: number | null;
  readonly startPage: number | null;
}

export interface Unavailable {
  readonly reason: string;
  /** Null for a transient failure, which the next pull tries again. */
  readonly retryAfter: string | null;
}

export interface NoticeFile extends Partial<Published> {
  readonly unavailable?: Unavailable;
}

/** A notice that the docket names, or that has a file in its folder. */
export interface DocketNotice {
  readonly published: Published;
  /** The path of the XML file. Absent when the XML is not held. */
  readonly xml?: string;
  /** The paths of the notice in other formats, such as PDF. They are read only if there is no XML. */
  readonly renditions: readonly string[];
  readonly unavailable?: Unavailable;
  /** Why its JSON file cannot be read. */
  readonly error?: unknown;
}

/** A file or folder in `data/rules/` that no build reads. */
export interface Stray {
  readonly name: string;
  readonly reason: string;
}

export const isHeld = ({ xml, renditions }: DocketNotice): boolean =>
  xml !== undefined || renditions.length > 0;

export const noticesFolder = (layout: Layout, docket: string): string => join(layout.rules, docket);

export const formatNoticeFile = (details: NoticeFile): string => formatJson({ version: VERSION, ...details });

/** Agencies type the number by hand, and pad it with zeros or not. */
export const plainNumber = (number: string): string => canonicalId(number).replace(/-0+(?=\d+$)/, '-');

export const isDocumentNumber = (number: string): boolean =>
  /^([A-Z]\d{0,2}-)?[A-Z]?\d{1,4}-\d{1,7}$/.test(number);

// Volume 1 was 1936, and each year is one volume.
const volumeOf = (day: string | null): number | null => Number(day?.slice(0, 4) ?? Number.NaN) - 1935 || null;

function readNoticeFile(path: string): NoticeFile {
  const fields = parseVersionedJson(readFileSync(path), path, VERSION);
  const keep = (type: string, names: string[]): object =>
    Object.fromEntries(
      names.filter((name) => typeof fields[name] === type).map((name) => [name, fields[name]]),
    );
  return {
    ...keep('string', ['title', 'url', 'published', 'abstract']),
    ...keep('number', ['volume', 'startPage']),
    ...(Array.isArray(fields.ruleNumbers) && { ruleNumbers: fields.ruleNumbers.map(String) }),
    ...(isObject(fields.unavailable) && { unavailable: fields.unavailable as unknown as Unavailable }),
  };
}

const bareProposal = (number: string, title: string | null): Proposal => ({
  federalRegisterNumber: number,
  title: title ?? '',
  url: isDocumentNumber(number) ? `https://www.federalregister.gov/d/${number}` : '',
  published: null,
  abstract: null,
  ruleNumbers: [],
});

/** Returns the id of a document's notice: its Federal Register number, or else the document's own id. */
export const noticeIdOf = ({ id, federalRegisterNumber: number }: DocketDocument): string =>
  number ? canonicalId(String(number)).replace(/^FRDOC\.?(NO[.:]?)?/, '') : id;

export const stemOf = (name: string): string => name.slice(0, name.length - extname(name).length);

/** regulations.gov names a document's own file `<id>_content`, and its further files `<id>_attachment_1` and so on. */
function proposalForRendition(name: string, { documents }: DocketRecord): Proposal {
  const stem = stemOf(name);
  const typed = canonicalId(stem).replace(/_CONTENT$/, '');
  const document = documents.find(({ id }) => `${typed}_`.startsWith(`${id}_`));
  return bareProposal(document?.id === typed ? noticeIdOf(document) : stem, document?.title ?? null);
}

interface NoticeFolder {
  /** These three maps are keyed by plain number. */
  readonly xmlFiles: Map<string, string>;
  readonly jsonFiles: Map<string, string>;
  readonly renditions: Map<string, { readonly proposal: Proposal; readonly names: string[] }>;
  readonly strays: Stray[];
}

function readFolder(folder: string, docket: DocketRecord): NoticeFolder {
  const found: NoticeFolder = {
    xmlFiles: new Map(),
    jsonFiles: new Map(),
    renditions: new Map(),
    strays: [],
  };
  const entries = statIfPresent(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  for (const entry of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const { name } = entry;
    if (roleInCommentFolder(name) === 'ignored') continue;
    const single = { '.xml': found.xmlFiles, '.json': found.jsonFiles }[extname(name).toLowerCase()];
    if (single) {
      const number = plainNumber(stemOf(name));
      const earlier = single.get(number);
      if (earlier)
        found.strays.push({ name: earlier, reason: `${name} has the same number, and is read instead` });
      single.set(number, name);
    } else if (entry.isDirectory()) {
      found.strays.push({ name: `${name}/`, reason: 'subfolders are not read' });
    } else {
      const proposal = proposalForRendition(name, docket);
      const number = plainNumber(proposal.federalRegisterNumber);
      found.renditions.set(number, {
        proposal,
        names: [...(found.renditions.get(number)?.names ?? []), name],
      });
    }
  }
  return found;
}

export interface DocketNotices {
  readonly notices: DocketNotice[];
  readonly strays: Stray[];
}

export function readNotices(layout: Layout, docket: DocketRecord): DocketNotices {
  const folder = noticesFolder(layout, docket.id);
  const { xmlFiles, jsonFiles, renditions, strays } = readFolder(folder, docket);
  // The list runs from least to most detailed, because a later entry replaces an earlier one with the same number.
  const named = [
    ...[...renditions.values()].map(({ proposal }) => proposal),
    ...[...xmlFiles.values()].map((name) => bareProposal(stemOf(name), null)),
    ...docket.documents.flatMap((document) =>
      document.federalRegisterNumber ? bareProposal(noticeIdOf(document), document.title) : [],
    ),
    ...docket.proposals.filter(({ federalRegisterNumber }) => federalRegisterNumber),
  ];
  const byNumber = new Map(named.map((one) => [plainNumber(one.federalRegisterNumber), one]));

  const notices = Array.from(byNumber, ([number, proposal]): DocketNotice => {
    const [xmlFile, jsonFile] = [xmlFiles.get(number), jsonFiles.get(number)];
    const withDetails = ({ unavailable, ...details }: NoticeFile): DocketNotice => ({
      published: {
        ...proposal,
        volume: volumeOf(details.published ?? proposal.published),
        startPage: null,
        ...details,
      },
      renditions: renditions.get(number)?.names.map((name) => join(folder, name)) ?? [],
      ...(xmlFile ? { xml: join(folder, xmlFile) } : { unavailable }),
    });
    try {
      return withDetails(jsonFile ? readNoticeFile(join(folder, jsonFile)) : {});
    } catch (error) {
      return { ...withDetails({}), error };
    }
  });
  // A JSON file that is named for a number is left from a notice that was deleted, and holds none of its text.
  const unused = [...jsonFiles].filter(([number]) => !byNumber.has(number) && !isDocumentNumber(number));
  const reason = 'a notice is read from XML, PDF or HTML, and not from JSON';
  return { notices, strays: [...strays, ...unused.map(([, name]) => ({ name, reason }))] };
}

export const noticesOfDocket = (layout: Layout, docket: DocketRecord): DocketNotice[] =>
  readNotices(layout, docket).notices;

/** A deleted docket leaves behind the notices that builds fetched. Each of those has a JSON file of its details. */
function holdsOnlyFetched(folder: string): boolean {
  const names = readdirSync(folder).filter((name) => roleInCommentFolder(name) !== 'ignored');
  return names.every((name) => /\.(xml|json)$/.test(name) && names.includes(`${stemOf(name)}.json`));
}

/** Lists what lies in `data/rules/` itself, other than the folders of `dockets`. */
export function straysAmongDockets(layout: Layout, dockets: readonly string[]): Stray[] {
  const entries = statIfPresent(layout.rules)?.isDirectory()
    ? readdirSync(layout.rules, { withFileTypes: true })
    : [];
  return entries
    .filter(({ name }) => !dockets.includes(name) && roleInCommentFolder(name) !== 'ignored')
    .filter((entry) => !entry.isDirectory() || !holdsOnlyFetched(join(layout.rules, entry.name)))
    .map((entry) =>
      entry.isDirectory()
        ? { name: `${entry.name}/`, reason: 'no docket in this workspace has this name' }
        : { name: entry.name, reason: "it is in no docket's folder" },
    );
}
