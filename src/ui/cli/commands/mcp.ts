// `pipeline mcp`

import { messageOf } from '../../../errors.ts';
import { type CommandSpec, flag } from './command.ts';

export const mcpCommand: CommandSpec<{ as?: string }> = {
  usage: 'mcp',
  summary:
    'Let your own assistant search and read. This is a Model Context Protocol server on stdin and stdout, which the assistant starts.',
  options: [flag('--as <name>', 'also let it suggest excerpts, under this name')],
  examples: [
    ['-C /path/to/workspace mcp', "the command to put in the assistant's settings"],
    ['-C /path/to/workspace mcp --as assistant', 'let it suggest coding too'],
  ],
  streams: true,
  async run({ flags, workspace, terminal, interruption }) {
    const onError = (error: unknown): void => {
      const detail = process.env.PIPELINE_DEBUG ? (error as Error).stack : undefined;
      terminal.error(`A message could not be handled: ${detail ?? messageOf(error)}`);
    };
    const [{ serveMcp }, opened] = await Promise.all([import('../../mcp/serve.ts'), workspace()]);
    if (process.stdin.isTTY) terminal.notice('This command is for an assistant to start. Ctrl-C stops.');
    await serveMcp(opened, { as: flags.as, output: terminal.results(), signal: interruption(), onError });
    return undefined;
  },
};
