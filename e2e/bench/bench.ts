// npm run bench [-- --json] [SUITE...]

import { cpus } from 'node:os';
import { startDisplay } from '../support/display';
import setUp from '../support/global-setup';
import { Sandbox } from '../support/sandbox';
import { agentsSuite } from './agents-suite';
import { checksSuite } from './checks-suite';
import { conversationSuite } from './conversation-suite';
import { crowdSuite } from './crowd-suite';
import { daySuite } from './day-suite';
import { filesSuite } from './files-suite';
import { forgeSuite } from './forge-suite';
import { historySuite } from './history-suite';
import { launchSuite } from './launch-suite';
import { pagesSuite } from './pages-suite';
import { peersSuite } from './peers-suite';
import { phoneSuite } from './phone-suite';
import { previewSuite } from './preview-suite';
import { remoteSuite } from './remote-suite';
import { asTable, isMet, type Result } from './results';
import { reviewSuite } from './review-suite';
import { scaleSuite } from './scale-suite';
import { sizeSuite } from './size-suite';
import { tasksSuite } from './tasks-suite';
import { terminalSuite } from './terminal-suite';
import { timelineSuite } from './timeline-suite';
import { wakeSuite } from './wake-suite';
import { whySuite } from './why-suite';
import { writesSuite } from './writes-suite';

const SUITES: Record<string, (sandbox: Sandbox) => Promise<Result[]>> = {
  terminal: terminalSuite,
  peers: peersSuite,
  crowd: crowdSuite,
  launch: launchSuite,
  pages: pagesSuite,
  size: sizeSuite,
  scale: scaleSuite,
  agents: agentsSuite,
  wake: wakeSuite,
  review: reviewSuite,
  files: filesSuite,
  timeline: timelineSuite,
  why: whySuite,
  writes: writesSuite,
  tasks: tasksSuite,
  day: daySuite,
  conversation: conversationSuite,
  checks: checksSuite,
  forge: forgeSuite,
  preview: previewSuite,
  phone: phoneSuite,
  history: historySuite,
  remote: remoteSuite,
};

async function main(): Promise<void> {
  const named = process.argv.slice(2).filter((word) => word !== '--json');
  const unknown = named.find((name) => !(name in SUITES));
  if (unknown) throw new Error(`There is no suite "${unknown}". The suites are: ${Object.keys(SUITES).join(', ')}.`);
  const tearDown = setUp();
  const display = await startDisplay();
  const results: Result[] = [];
  try {
    for (const [name, suite] of Object.entries(SUITES)) {
      if (named.length > 0 && !named.includes(name)) continue;
      console.error(`Measuring: ${name}`);
      const sandbox = new Sandbox('http://127.0.0.1:9', display?.name);
      // Compiled code is kept as it is on a user's machine.
      delete sandbox.env.NODE_COMPILE_CACHE;
      try {
        results.push(...(await suite(sandbox)));
      } catch (error) {
        // The other suites' figures took long to get.
        console.error(error);
        process.exitCode = 1;
      }
      await sandbox.dispose();
    }
  } finally {
    display?.stop();
    tearDown();
  }
  const machine = `${cpus().length} × ${cpus()[0]?.model}`;
  const json = JSON.stringify(
    { machine, results: results.map((result) => ({ ...result, met: isMet(result) })) },
    null,
    2,
  );
  console.log(process.argv.includes('--json') ? json : `${machine}\n\n${asTable(results)}`);
}

main().catch((error: unknown) => {
  console.error(error);
  process.exit(1);
});
