// The table of the blind sample, in version 6 of bib.sqlite.

/** `body` is the digest of the comment's body, by which a reading of another copy is recognized. */
export const SAMPLE_TABLE = `blind_sample (
    docket TEXT NOT NULL,
    comment TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (docket, comment)
  ) WITHOUT ROWID`;
