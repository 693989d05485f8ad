import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Exchange } from '../../exchange/exchange';
import { Home } from '../../system/home/home';
import { machineTime } from '../../system/scheduling';
import { offerAsk } from '../ask-socket';

const LOOK_MS = 500;
/** Claude Code may start the hook a little before it draws the dialog. */
const LOOKS_WITHOUT_DIALOG = 8;
/** A subagent's dialog is drawn only once its hooks have ended. */
const SUBAGENT_MS = 500;

/** Claude Code leaves the hook running when the terminal's dialog says yes. With the app closed, nobody else ends it. */
function untilUnwanted({ signals }: Exchange): AbortSignal {
  const unwanted = new AbortController();
  const parent = process.ppid;
  let looks = 0;
  setInterval(() => {
    try {
      const { programStatus } = JSON.parse(readFileSync(signals, 'utf8'));
      looks = !programStatus || programStatus.includes('state=blocked') ? 0 : looks + 1;
    } catch {
      // The PTY host has not written it yet.
    }
    if (looks > LOOKS_WITHOUT_DIALOG || process.ppid !== parent) unwanted.abort();
  }, LOOK_MS).unref();
  return unwanted.signal;
}

/** The PermissionRequest hook. It prints the user's decision, or nothing if the terminal was first. */
export async function awaitAnswer(agentFolder: string, request: Record<string, unknown>): Promise<void> {
  const exchange = new Exchange(new Home(join(agentFolder, '..', '..', '..')), basename(dirname(agentFolder)), '');
  const offered = { id: randomUUID(), at: machineTime() - performance.now(), request };
  if (request.agent_id) return offerAsk(exchange, offered, AbortSignal.timeout(SUBAGENT_MS));
  await offerAsk(exchange, offered, untilUnwanted(exchange), async (decision) => {
    if (decision) console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } }));
    return true;
  });
}
