// `pipeline serve`

import { once } from 'node:events';
import { messageOf } from '../../../errors.ts';
import { type CommandSpec, countFlag, flag } from './command.ts';

export const serveCommand: CommandSpec<{ port?: number; as?: string }> = {
  usage: 'serve',
  summary: 'Read, search and code in a browser. Only this machine can open the page.',
  options: [
    countFlag('--port <n>', 'the port to listen on; 0 picks a free one (default: 8553 if it is free)'),
    flag('--as <person>', 'allow edits, signed with this name (default: the page is read-only)'),
  ],
  examples: [
    ['serve', 'print the address of the page, and serve it until Ctrl-C'],
    ['serve --as Ann', 'code passages by topic, and edit tags and notes, as Ann'],
    ['serve --port 0 --json', 'pick a free port, and print it for a script'],
  ],
  streams: true,
  async run({ flags: { port, as }, workspace, terminal, wantsJson, interruption }) {
    const onError = (error: unknown): void => {
      const detail = process.env.PIPELINE_DEBUG ? (error as Error).stack : undefined;
      terminal.error(`A request failed unexpectedly: ${detail ?? messageOf(error)}`);
    };
    const printAddress = (url: string): void =>
      wantsJson ? terminal.printJsonLine({ url, port: page.port }) : terminal.print([url]);
    const onAddress = (url: string): void => {
      terminal.notice(
        'A browser has used that address, and can now edit. For another browser, open this one:',
      );
      printAddress(url);
    };
    const { serve } = await import('../../web/serve.ts');
    const page = await serve(await workspace(), { port, as, onError, onAddress });
    const interrupted = once(interruption(), 'abort');
    printAddress(page.url);
    const warning = as === undefined ? '' : ' It lets one browser edit, so keep it to yourself.';
    terminal.notice(`Open that address in a browser.${warning} Ctrl-C stops.`);
    await interrupted;
    await page.close();
    return undefined;
  },
};
