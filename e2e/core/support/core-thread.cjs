// The built core on a thread of its own, with a disk and a clock that the test controls.
// Ending the thread is a kill -9: nothing more of it runs, and its sockets close.
const { mkdirSync } = require('node:fs');
const disk = require('node:fs/promises');
const { parentPort, workerData } = require('node:worker_threads');

const { built, root, heartbeatMs, hasToolServer, snapshotHoldMs, hostOrigin, faults } = workerData;
const [FAIL_EVERY, WRITES_LEFT, CLOCK_SECONDS] = [0, 1, 2];

// Every write ends in a rename or a removal.
const { rename, rm } = disk;
const dieIfDue = () => faults[WRITES_LEFT] > 0 && Atomics.sub(faults, WRITES_LEFT, 1) === 1 && process.exit();
let writes = 0;
disk.rm = async (...given) => {
  dieIfDue();
  return rm(...given);
};
disk.rename = async (from, to) => {
  dieIfDue();
  if (faults[FAIL_EVERY] > 0 && ++writes % faults[FAIL_EVERY] === 0)
    throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC' });
  return rename(from, to);
};

const { now } = Date;
Date.now = () => now() + faults[CLOCK_SECONDS] * 1000;

const { openCore, Home } = require(`${built}/core.js`);
const { openFleet, dispatch, coreRequests, hostRequests } = require(`${built}/fleet.js`);
const { servePhones, pairingRequests } = require(`${built}/phones.js`);
const home = new Home(root);
// In the app, taking the lock makes this. The PTY host cannot start without a data folder.
mkdirSync(home.path('run'), { recursive: true, mode: 0o700 });
const trash = async (path) => {
  await disk.mkdir(home.path('trash'), { recursive: true });
  await disk.rename(path, home.path('trash', `${Math.random()}`));
};
const opening = openCore({ home, heartbeatMs, hasToolServer, snapshotHoldMs, hostOrigin, trash }).then((core) =>
  openFleet(core, { home, canPrompt: true }),
);

const phones = opening.then((fleet) => servePhones(fleet, { home, onChange() {}, isAtDesk: () => false }));

// What a test may ask beyond the requests: what the window does by other ways.
const screens = new Map();
const extras = (fleet) => ({
  'test.wake': () => fleet.wake(),
  'test.type'({ terminalId, data }) {
    if (!screens.has(terminalId))
      screens.set(
        terminalId,
        fleet.viewTerminal(terminalId, () => {}),
      );
    screens.get(terminalId).send({ type: 'input', data });
  },
});

opening.then(({ events }) => events.on('show', (invitation) => parentPort.postMessage({ invitation })));

const table = { ...coreRequests, ...hostRequests, ...pairingRequests };

async function answer({ call, name, input }) {
  try {
    const core = await opening;
    await core.restored;
    const outcome = name.startsWith('test.')
      ? { value: await extras(core)[name](input) }
      : await dispatch(table, { ...core.requests, ...(await phones) }, name, input);
    parentPort.postMessage({ reply: call, ...outcome });
  } catch (error) {
    parentPort.postMessage({ reply: call, error: error.message });
  }
}
parentPort.on('message', (message) => void answer(message));
