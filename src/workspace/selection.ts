// What a command works on, once its targets are resolved.

export interface SelectedDocket {
  readonly id: string;
  /** Only these comments. Absent for the whole docket. */
  readonly comments?: readonly string[];
}

/** Something that search cannot see. */
export interface Gap {
  readonly id: string;
  /** Null when the whole comment is the gap. */
  readonly file: string | null;
  readonly pages: readonly number[];
  readonly status: string;
  readonly reason: string;
}
