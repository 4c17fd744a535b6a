// Failures that the user can act on. Anything else that is thrown is a bug.

export const EXIT = {
  done: 0,
  failed: 1,
  usage: 2,
  incomplete: 3,
  differences: 4,
  interrupted: 130,
} as const;

export class PipelineError extends Error {
  /** A stable name for scripts to test, such as `unknown-docket`. */
  readonly code: string;
  readonly exitCode: number;

  /** The message is the cause, and then the remedy on a line of its own. */
  constructor(code: string, cause: string, remedy: string, exitCode: number = EXIT.failed) {
    super(`${cause}\n${remedy}`);
    this.name = 'PipelineError';
    this.code = code;
    this.exitCode = exitCode;
  }
}

export const usageError = (cause: string, remedy: string): PipelineError =>
  new PipelineError('usage', cause, remedy, EXIT.usage);

export const configError = (cause: string, remedy: string): PipelineError =>
  new PipelineError('config', cause, remedy, EXIT.usage);

export const newerFormatError = (path: string, found: unknown, known: number): PipelineError =>
  new PipelineError(
    'newer-format',
    `${path} has format version ${String(found)}, and this pipeline reads up to version ${known}.`,
    'It was left untouched. Upgrade docket-pipeline to open it.',
  );

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
