// ssh runs this on a host. It prints one marked line, and from then on joins its input and output to the core there.
import { messageOf, Refusal } from '@shared/errors';
import { joinCore } from '../remote/far/start-core';
import type { BridgeReport } from '../remote/install/reach-core';
import { Home } from '../system/home/home';

function report(line: BridgeReport): void {
  process.stdout.write(`\n${process.argv[2]} ${JSON.stringify(line)}\n`);
}

async function bridge(): Promise<void> {
  const { socket, notes } = await joinCore(new Home());
  report({ notes });
  for (const stream of [socket, process.stdin, process.stdout]) stream.on('error', () => process.exit());
  socket.on('close', () => process.stdout.write('', () => process.exit()));
  process.stdin.on('end', () => process.exit());
  process.stdin.pipe(socket).pipe(process.stdout);
}

bridge().catch((error: unknown) => report({ problem: messageOf(error), isLasting: error instanceof Refusal }));
