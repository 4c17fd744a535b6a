// How the engine has a task done somewhere that a crash cannot hurt the build.

import type { Task, TaskOutcome } from './rule.ts';

export interface Executor {
  /** Rejects with a PassingFault when the trouble is not the file's, and at once when `signal` aborts. */
  execute<T>(task: Task, signal: AbortSignal): Promise<TaskOutcome<T>>;
}
