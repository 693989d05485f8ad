import { renameSync, writeFileSync } from 'node:fs';
import type { Sandbox } from './sandbox';

/**
 * Stands in for OpenCode under the real adapter, since the real one takes seconds to start. It reports as our plugin
 * does, in the conversation that it was told to resume or else on the home screen.
 */
export const OPENCODE = `[ "$1" = --version ] && exit
folder=\${OPENCODE_TUI_CONFIG%/*}
printf '{"pid":%d,%s"state":"idle","hasDialog":false,"turns":0,"status":{}}' $$ "\${2:+\\"sessionId\\":\\"$2\\",}" > "$folder/.first"
mv "$folder/.first" "$folder/report.json"
printf '\\e]0;OpenCode\\a'
exec cat`;

/** Has the stand-in in a session report this. */
export function report(sandbox: Sandbox, { id, pid }: { id: string; pid: number | null }, fields: object): void {
  const path = (name: string) => sandbox.data('exchange', id, 'agent', name);
  writeFileSync(
    path('.next'),
    JSON.stringify({ pid, state: 'idle', hasDialog: false, turns: 0, status: {}, ...fields }),
  );
  renameSync(path('.next'), path('report.json'));
}
