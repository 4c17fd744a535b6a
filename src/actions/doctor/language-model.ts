// The checks of the language model's hosts. Each host is asked about one sentence of ours, and never a comment.

import type { Question } from '../../../rules/model/question.ts';
import { failure, type Finding, warning, works } from '../../finding.ts';
import { type ChatHost, chatHostsOf } from '../../services/models/chat-hosts.ts';
import type { HostFailure } from '../../services/models/host.ts';
import type { Context } from '../../workspace/context.ts';
import type { Attempt, Check } from './check.ts';

const QUESTION: Question = {
  text: 'I oppose the higher fee.',
  topics: [{ id: 'fees', title: 'Fees', parent: null }],
};

function findingFor({ label }: ChatHost, { kind, detail }: HostFailure): Finding {
  const problem = `The host (${label}) ${detail}.`;
  if (kind === 'busy') return warning(problem, 'A build waits for a busy host.');
  return kind === 'down'
    ? failure(problem, 'Check that it is running, and check model in the config.')
    : failure(problem, 'Check model in the config. The model must be one that can answer in JSON.');
}

async function checkHost(host: ChatHost, name: string, attempt: Attempt): Promise<Finding> {
  // Even a function in the config may open a connection.
  attempt.willConnect();
  const identity = await host.identify(attempt.signal);
  if (identity.kind !== 'identity') return findingFor(host, identity);
  // A host that has named its model may take a minute to load it.
  if (identity.digest) attempt.answered();
  const answer = await host.ask(QUESTION, attempt.signal);
  if (answer.kind !== 'findings') return findingFor(host, answer);
  return works(`Asked ${name} (${host.label}) about a sentence, and its answer could be read.`);
}

export function languageModelChecks(context: Context): Check[] {
  const { model } = context.config;
  if (!model) return [];
  const check = (run: Check['run']): Check => ({ kind: 'model', name: 'model', run });
  try {
    return chatHostsOf(model, context).map((host) =>
      check((attempt) => checkHost(host, model.name, attempt)),
    );
  } catch (error) {
    return [check(() => Promise.reject(error))];
  }
}
