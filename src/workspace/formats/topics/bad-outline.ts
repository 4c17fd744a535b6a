// The error for a mistake in topics.yaml.

import { EXIT, PipelineError } from '../../../errors.ts';
import { TOPICS_FILE } from '../../paths/layout.ts';

export const badOutline = (cause: string, remedy: string, line?: number): PipelineError =>
  new PipelineError(
    'bad-outline',
    `${TOPICS_FILE}${line ? `, line ${line}` : ''}: ${cause}`,
    remedy,
    EXIT.usage,
  );
