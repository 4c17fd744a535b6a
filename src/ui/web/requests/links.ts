// Builds the page's addresses, which `routes.ts` parses. A group's routes keep their released name, "campaign".

export type Parameters = Readonly<Record<string, string | number | null | undefined>>;

/** Where in a comment or a document a link leads. */
export interface Place {
  readonly file?: string | null;
  readonly member?: string | null;
  readonly page?: number | null;
  /** `lastPage` and `footnote` only make the citation more exact. */
  readonly lastPage?: number;
  readonly footnote?: string;
  readonly paragraph?: number | null;
  readonly anchor?: string | null;
}

export const CITED = 'cited';
export const EXCERPT = 'excerpt';

const isGiven = (value: Parameters[string]): boolean => (value ?? '') !== '';

function address(segments: readonly string[], parameters: Parameters = {}): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) if (isGiven(value)) query.set(name, String(value));
  // Converting to bytes and back replaces a lone surrogate, on which encodeURIComponent would throw.
  const path = segments.map((segment) => encodeURIComponent(Buffer.from(segment).toString())).join('/');
  return `/${path}${query.size > 0 ? `?${query.toString()}` : ''}`;
}

export const docketLink = (docket: string): string => address(['docket', docket]);

export const gapsLink = (docket: string, status?: string): string => address(['gaps', docket], { status });

export const organizationsLink = (docket: string, kind?: string): string =>
  address(['organizations', docket], { kind });

export const noticeAnswersLink = (docket: string): string => address(['notice', docket]);

export const groupsLink = (docket: string): string => address(['campaigns', docket]);

export const groupLink = (group: string): string => address(['campaign', group]);

export const topicsLink = (docket?: string): string => address(['topics'], { docket });

export const topicLink = (id: string, parameters: Parameters = {}): string =>
  address(['topic', id], parameters);

export const reviewLink = (parameters: Parameters): string => address(['review'], parameters);

export const exportLink = (format: string, parameters: Parameters): string =>
  address(['export', format], parameters);

export const searchLink = (parameters: Parameters): string => address(['search'], parameters);

export const commentLink = (docket: string, id: string): string => address(['comment', docket, id]);

export const excerptLink = ({ docket, id, key }: { docket: string; id: string; key: string }): string =>
  `${address(['comment', docket, id], { excerpt: key })}#${EXCERPT}`;

export const documentLink = (collectionId: string, name: string): string =>
  address(['document', collectionId, name]);

/** Adds a place to the link of a comment or a document. `carried` holds the search that led there. */
export function placeLink(link: string, place: Place, carried: Parameters = {}): string {
  const { file, member, page, lastPage, paragraph, footnote, anchor } = place;
  const parameters = address([], {
    file,
    member,
    page,
    lastPage,
    paragraph,
    footnote,
    anchor,
    ...carried,
  }).slice(1);
  // The opening of the inline text is in view already, below who wrote it. On a phone, a match in it may not be.
  const needsScrolling =
    isGiven(file) || isGiven(page) || isGiven(anchor) || (paragraph ?? 0) > 1 || isGiven(carried.q);
  return `${link}${parameters}${needsScrolling ? `#${CITED}` : ''}`;
}

export const originalLink = (docket: string, id: string, file: string, page?: number | null): string =>
  address(['original', docket, id, file]) + (page ? `#page=${page}` : '');

/** Links to the same view with some parameters changed. Pass null to remove a parameter. */
export function changedLink(url: URL, changes: Parameters): string {
  const query = new URLSearchParams(
    [...url.searchParams].filter(([name, value]) => value && !(name in changes)),
  );
  for (const [name, value] of Object.entries(changes)) if (isGiven(value)) query.set(name, String(value));
  return `${url.pathname}${query.size > 0 ? `?${query.toString()}` : ''}`;
}
