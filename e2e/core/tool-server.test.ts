import { execFile } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { listenOn } from '../../electron/system/home/sockets';
import { listProcesses } from '../../electron/system/processes/process-list';
import { PNG } from '../support/desktop';
import { sessionEnvironment } from '../support/mcp';
import { isRelay, withMcp } from './support/mcp-rig';
import type { Rig } from './support/rig';

async function serversOf(rig: Rig): Promise<number[]> {
  const isOurs = (pid: number) => {
    try {
      const read = (name: string) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
      return read('cmdline').includes('tool-server.js') && read('environ').includes(`=${rig.home.root}\0`);
    } catch {
      return false;
    }
  };
  return (await listProcesses()).map(({ pid }) => pid).filter(isOurs);
}

const textsOf = ([{ text }]) => JSON.parse(text).map((answer) => answer.text);

test('thirty agents share one server, each gets only its own answers, and one that is stuck holds up no other', async () => {
  const { rig, page, mcp, connect } = await withMcp(true);
  const { id } = await rig.open('shell');
  const ofOther = await rig.publish(id, '# Other');
  const others = [];
  for (let count = 0; count < 30; count++) others.push(await connect(id));
  expect(others.filter(({ pid }) => isRelay(pid)).length).toBeGreaterThan(22);
  expect(await serversOf(rig)).toHaveLength(1);
  await rig.answer(page, 'mine');
  await rig.answer(ofOther, 'theirs');

  process.kill(mcp.pid, 'SIGSTOP');
  const stuck = mcp.call('get_answers');
  expect(textsOf(await others[0].call('get_answers'))).toEqual(['theirs']);
  process.kill(mcp.pid, 'SIGCONT');
  expect(textsOf(await stuck)).toEqual(['mine']);
});

test('an agent keeps its tools while the app is closed, and the server ends with its last agent', async () => {
  const { rig, page, mcp, slots } = await withMcp(true);
  await rig.answer(page, 'before the quit');
  await rig.quit();
  await expect.poll(slots).toEqual([]);
  expect(textsOf(await mcp.call('get_answers'))).toEqual(['before the quit']);
  await mcp.close();
  await expect.poll(() => serversOf(rig)).toEqual([]);
});

test('when the server is killed, each agent’s tools go on in a process of their own', async () => {
  const { rig, page, mcp, connect } = await withMcp(true);
  process.kill((await serversOf(rig))[0], 'SIGKILL');
  await expect.poll(() => isRelay(mcp.pid)).toBe(false);
  await rig.answer(page, 'after the kill');
  expect(textsOf(await mcp.call('get_answers'))).toEqual(['after the kill']);
  expect(await (await connect()).call('get_status')).toHaveLength(1);
});

test('when the server is killed while it publishes, webpane says so, and does not publish again', async () => {
  const { rig, id } = await withMcp(true);
  const { sandbox } = rig;
  const control = await listenOn(rig.home, 'control', () => {});
  onTestFinished(() => void control.close());
  // The core does not know this session, so the server is left waiting for its reply.
  const unknown = '0badcafe';
  sandbox.write(sandbox.data('exchange', unknown, 'session.json'), sandbox.read((await rig.client(id)).exchange.card));
  sandbox.write('menu.md', '# Rye');
  const ended = new Promise((done) => {
    const options = { env: { ...sessionEnvironment(sandbox, id), RECTO_SESSION: unknown }, cwd: sandbox.project };
    execFile(sandbox.data('bin', 'webpane'), ['menu.md'], options, (error, _, stderr) => done([error?.code, stderr]));
  });
  const requests = () => rig.files('exchange', unknown, 'requests').size;
  await expect.poll(requests).toBe(1);
  process.kill((await serversOf(rig))[0], 'SIGKILL');
  expect([await ended, requests()]).toEqual([[1, expect.stringContaining('"webpane list" shows whether')], 1]);
});

test('webpane says the same with the server as without it, and starts no Node for a plain page', async () => {
  const outcomes = [];
  for (const hasToolServer of [true, false]) {
    const { rig, id } = await withMcp(hasToolServer);
    // From this socket `webpane` knows that the app is running.
    const control = await listenOn(rig.home, 'control', () => {});
    onTestFinished(() => void control.close());
    const { sandbox } = rig;
    const [mark, launcher] = [sandbox.data('node-started'), sandbox.data('bin', 'webpane')];
    sandbox.write(launcher, sandbox.read(launcher).replace('ELECTRON_RUN_AS_NODE=1', `echo >>${mark}; $&`));
    const run = (...args: string[]) =>
      new Promise((done) => {
        const options = { env: sessionEnvironment(sandbox, id), cwd: sandbox.project };
        const { stdin } = execFile(launcher, args, options, (error, stdout, stderr) =>
          done([error?.code, stdout, stderr]),
        );
        // Most of these end without reading it.
        stdin.on('error', () => {}).end('# Piped');
      });
    sandbox.write('it’s a $menu.md', '# Rye');
    sandbox.write('shot.png', PNG);
    sandbox.write('pictures.md', '![A loaf](shot.png)');
    sandbox.write('empty.md', '');
    symlinkSync('shot.png', join(sandbox.project, 'link.png'));
    sandbox.write('huge.txt', 'a'.repeat(17 << 20));
    const plain = [
      await run('--title', 'Two\nlines', 'it’s a $menu.md'),
      await run('shot.png'),
      await run('shot.png', '--replace', '77'),
    ];
    expect(plain).toMatchObject([
      [undefined, expect.stringMatching(/^02-/), ''],
      [undefined, expect.any(String), ''],
      [1, '', expect.stringContaining('77')],
    ]);
    expect(existsSync(mark)).toBe(!hasToolServer);
    const rest = [];
    for (const word of [
      'pictures.md',
      '-',
      'empty.md',
      'huge.txt',
      'none.md',
      'link.png',
      '.',
      '--wrong',
      '--help',
      'list',
    ])
      rest.push(await run(word));
    outcomes.push([...plain, ...rest]);
  }
  expect(outcomes[0]).toEqual(outcomes[1]);
});
