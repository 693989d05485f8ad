import { randomBytes } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { App } from '../support/app';
import { Sandbox } from '../support/sandbox';
import { SshHost } from '../support/ssh-host';
import { FLOOD_LINE } from '../support/workloads';
import { medianOf, percentile, type Result } from './results';
import { launchBaseline, prepareRecto, promptShown } from './subjects';

const DELAY_MS = 50;
const KEYS = 100;
const SESSIONS = 16;
const OUTAGE_MS = 5000;
/** As base64 it is just under the limit of a page. It is random, so that no compression shrinks it. */
const PAGE_BYTES = 11.9 * 2 ** 20;

async function measureTyping(window: App['window']) {
  const echoes = await window.evaluate<number[]>(`probes.echoes(${KEYS})`);
  const interrupt = await medianOf(5, () =>
    window.evaluate<number>("probes.interrupt('yes a line of a flood')").finally(() => delay(1000)),
  );
  return { echo: percentile(echoes, 0.5), p99: percentile(echoes, 0.99), interrupt };
}

/** From the link's return until every session is reachable, and a key has echoed in the one in front. */
async function timeOfReturn(app: App, { relay }: SshHost): Promise<number> {
  relay.cut();
  await delay(OUTAGE_MS + Math.random() * 1000);
  relay.restore();
  const start = performance.now();
  while (!(await app.sessions()).every(({ reachable }) => reachable)) await delay(10);
  await app.button('Connect now').waitFor({ state: 'detached' });
  await app.window.evaluate('probes.echoes(1)');
  const ms = performance.now() - start;
  await app.window.keyboard.press('Backspace');
  await delay(4000);
  return ms;
}

async function measureRecto(sandbox: Sandbox, host: SshHost) {
  const app = new App(sandbox);
  await app.launch();
  const { window } = app;
  const type = (): Promise<number[]> => window.evaluate<number[]>(`probes.echoes(${KEYS})`);
  const openShell = async (): Promise<string> => {
    const id = await app.openIn(host.project, 'shell');
    await promptShown(window);
    return id;
  };
  await openShell();
  await delay(3000);
  const typing = await measureTyping(window);

  const flood = await app.create('command', ['yes', FLOOD_LINE], host.project);
  const id = await openShell();
  const inFlood = await type();
  await app.recto('close', flood);

  const file = host.sandbox.write('big.html', `<h1>Big</h1><!--${randomBytes(PAGE_BYTES).toString('base64')}-->`);
  const env = { RECTO_SESSION: id, RECTO_DROP: host.sandbox.dropFolder(id) };
  const [withPage] = await Promise.all([
    type(),
    host.sandbox.run('webpane', [file], { env }).then(() => app.page.getByText('Big').waitFor()),
  ]);

  for (let count = 2; count < SESSIONS; count++) await openShell();
  const back = await medianOf(5, () => timeOfReturn(app, host));
  await app.quit('--stop-agents');
  return { ...typing, inFlood, withPage, back };
}

export async function remoteSuite(sandbox: Sandbox): Promise<Result[]> {
  const host = await SshHost.start(new Sandbox('http://127.0.0.1:9', undefined));
  try {
    host.introduce(sandbox);
    host.relay.delayMs = DELAY_MS;
    const plain = await launchBaseline(sandbox, await prepareRecto(sandbox));
    await plain.open(['ssh', '-t', 'mill', 'bash']);
    await promptShown(plain.window);
    const ssh = await measureTyping(plain.window);
    await plain.quit();
    const ours = await measureRecto(sandbox, host);
    const busy = (when: string, times: number[]) => [
      {
        measure: `key to echo, p50, ${when}`,
        value: percentile(times, 0.5),
        baseline: ssh.echo,
        target: ssh.echo + 50,
      },
      { measure: `key to echo, p99, ${when}`, value: percentile(times, 0.99), baseline: ssh.p99, target: ssh.p99 + 50 },
    ];
    return [
      { measure: 'key to echo, p50', value: ours.echo, baseline: ssh.echo, target: ssh.echo + 5 },
      ...busy('a flood in another tab', ours.inFlood),
      ...busy('while a 16 MiB page comes', ours.withPage),
      { measure: 'Ctrl-C in a flood', value: ours.interrupt, baseline: ssh.interrupt, target: ssh.interrupt },
      { measure: '16 sessions usable after the link’s return', value: ours.back, target: 2000 },
    ].map((result) => ({ ...result, measure: `On a host: ${result.measure}`, unit: 'ms' }));
  } finally {
    host.relay.close();
    await host.sandbox.dispose();
  }
}
