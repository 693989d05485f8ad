// The ledger's thread. Keys pass through the core's, and a large turn takes a while to record.
import { parentPort, workerData } from 'node:worker_threads';
import { logTo } from '../../system/files/log';
import { Home } from '../../system/home/home';
import { serveCalls } from '../../system/link/calls';
import { threadChannel } from '../../system/link/channel';
import { ledgerCalls } from './calls';
import { Ledger } from './ledger';

const home = new Home(workerData.root);
logTo(home.path('logs', 'origins.log'));
const opening = Ledger.open(home, workerData.env);
// Each call gives the failure.
opening.catch(() => {});

if (parentPort)
  serveCalls(threadChannel(parentPort), ledgerCalls, {
    record: async (turn) => (await opening).record(turn),
    describe: async ({ id, ...facts }) => (await opening).store.describe(id, facts),
    markLanded: async ({ root, since }) => (await opening).store.markLanded(root, since),
    forgetPrompts: async (conversation) => (await opening).store.forgetPrompts(conversation),
    explain: async (question) => (await opening).explain(question),
    writersOfCommit: async (hash) => (await opening).writersOfCommit(hash),
  });
