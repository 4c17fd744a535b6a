// What the server answers to an edit. The server and the browser both check their code against it.

export interface Saved {
  /** Says what was done. */
  readonly message: string;
  /** Names the edit in a request to undo it. */
  readonly undo?: string;
  /** The address to go on to. Without one, the view is refreshed. */
  readonly go?: string;
  /** The key of the excerpt to mark. If it is blank, the next suggestion is marked. */
  readonly excerpt?: string;
}
