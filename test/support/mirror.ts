// Invents comments as the API describes them, and mirror folders that hold them.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from './scratch.ts';

export type Files = Record<string, string | Uint8Array>;

/** Any other key becomes an attribute of the API's detail, such as `organization` or `withdrawn`. */
export interface InventedComment {
  /** The inline comment, as HTML. */
  comment?: string | null;
  modifyDate?: string;
  /** By published name. Files with the same number are renditions of one attachment. */
  files?: Files;
  /** Names that are declared, but that nothing serves. */
  missing?: string[];
  /** Numbers of attachments that are listed with no file. */
  withheld?: number[];
  attachmentTitles?: Record<number, string>;
  [attribute: string]: unknown;
}

const FIRST_MODIFIED_MS = Date.parse('2026-08-03T14:05:09Z');

export const instant = (timeMs: number) => new Date(timeMs).toISOString().replace('.000', '');

export function commentDetail(docket: string, id: string, invented: InventedComment = {}) {
  const { files = {}, missing = [], withheld = [], attachmentTitles = {}, ...attributes } = invented;
  const names = [...Object.keys(files), ...missing];
  const numberOf = (name: string) => Number(/^attachment_(\d+)/.exec(name)?.[1] ?? 0);
  const formats = (number: number) => {
    const renditions = names.filter((name) => numberOf(name) === number);
    if (renditions.length === 0) return null;
    return renditions.map((name) => ({
      fileUrl: `https://downloads.regulations.gov/${id}/${name}`,
      format: name.split('.').at(-1),
      size: name in files ? Buffer.byteLength(files[name]!) : 1000,
    }));
  };
  const included = [...new Set([...names.map(numberOf), ...withheld])].filter(Boolean).map((number) => ({
    id: `attachment-${number}`,
    type: 'attachments',
    attributes: {
      docOrder: number,
      title: attachmentTitles[number] ?? `Letter ${number}`,
      modifyDate: '2026-08-01T13:00:00Z',
      restrictReasonType: withheld.includes(number) ? 'Copyrighted' : null,
      fileFormats: formats(number),
    },
  }));
  return {
    data: {
      id,
      type: 'comments',
      attributes: {
        docketId: docket,
        commentOnDocumentId: `${docket}-0001` as string | null,
        documentType: 'Public Submission',
        title: `Comment on ${docket}-0001`,
        comment: attributes.withdrawn ? null : `Invented comment ${id}.`,
        organization: null,
        duplicateComments: 0,
        fileFormats: formats(0),
        modifyDate: instant(FIRST_MODIFIED_MS),
        postedDate: '2026-08-03T04:00:00Z',
        receiveDate: '2026-08-01T04:00:00Z',
        withdrawn: false,
        reasonWithdrawn: null,
        ...attributes,
      },
      relationships: { attachments: { data: included.map(({ id: key, type }) => ({ id: key, type })) } },
    },
    ...(included.length > 0 && { included }),
  };
}

type Folder = 'docket' | 'documents' | 'comments' | 'comments_attachments';

export class MirrorFolder {
  readonly path: string;
  readonly #layout: 'bucket' | 'fetch';

  /** `fetch` is the layout that mirrulations-fetch writes. */
  constructor(path: string, layout: 'bucket' | 'fetch' = 'bucket') {
    this.path = path;
    this.#layout = layout;
    writeFile(join(path, '.keep'), '');
  }

  pathOf(docket: string, folder: Folder, name: string) {
    const binary = folder === 'comments_attachments';
    const half = `${binary ? 'binary' : 'text'}-${docket}`;
    return this.#layout === 'bucket'
      ? join(this.path, 'raw-data', docket.split(/[-_]/)[0]!, docket, half, folder, name)
      : join(this.path, docket, 'raw-data', binary ? half : '', folder, name);
  }

  /** Putting a comment again writes its next numbered version, a minute newer unless told otherwise. */
  put(docket: string, id: string, invented: InventedComment = {}) {
    for (const [name, bytes] of Object.entries(invented.files ?? {})) this.putFile(docket, id, name, bytes);
    return this.#putVersion(docket, 'comments', id, (modifyDate) =>
      commentDetail(docket, id, { modifyDate, ...invented }),
    );
  }

  putFile(docket: string, id: string, name: string, bytes: string | Uint8Array) {
    return writeFile(this.pathOf(docket, 'comments_attachments', `${id}_${name}`), bytes);
  }

  putDocket(docket: string, attributes: Record<string, unknown>) {
    return this.#putVersion(docket, 'docket', docket, (modifyDate) => ({
      data: { id: docket, type: 'dockets', attributes: { modifyDate, ...attributes } },
    }));
  }

  putDocument(docket: string, id: string, attributes: Record<string, unknown>) {
    return this.#putVersion(docket, 'documents', id, (modifyDate) => ({
      data: { id, type: 'documents', attributes: { docketId: docket, modifyDate, ...attributes } },
    }));
  }

  /** For tombstones and damaged objects. */
  putRaw(docket: string, name: string, content: string) {
    return writeFile(this.pathOf(docket, 'comments', name), content);
  }

  #putVersion(docket: string, folder: Folder, id: string, content: (modifyDate: string) => unknown) {
    const pathOf = (version: number) =>
      this.pathOf(docket, folder, `${id}${version ? `(${version})` : ''}.json`);
    let version = 0;
    while (existsSync(pathOf(version))) version += 1;
    return writeFile(pathOf(version), JSON.stringify(content(instant(FIRST_MODIFIED_MS + version * 60_000))));
  }
}
