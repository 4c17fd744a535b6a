// Where and when a comment's record and files came from. Rules never see it.

export interface Provenance {
  readonly source: string;
  readonly fetchedAt: string;
}
