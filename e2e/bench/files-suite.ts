import { setTimeout as delay } from 'node:timers/promises';
import { App } from '../support/app';
import { lines, Repository } from '../support/repository';
import type { Sandbox } from '../support/sandbox';
import { medianOf, percentile, type Result } from './results';
import { timed } from './timing';

const FILES = 50_000;
const CHANGED_EVERY = 100;
const RUNS = 9;
/** A whole name, scattered letters, and letters that no path has in that order. */
const TYPED = ['order-31337', 'shp7ord42ts', 'modulezq'];

function pathOf(file: number): string {
  return `packages/shop-${file % 40}/src/module-${file % 2000}/order-${file}.ts`;
}

/** Runs in the window. From a change of the field until the list holds `wanted`, or at once, and has been laid out. */
async function timeTyping(
  field: HTMLInputElement,
  { text, wanted }: { text: string; wanted?: string },
): Promise<number> {
  const finder = field.closest('.finder') as HTMLElement;
  const isShown = (): boolean => !wanted || Boolean(finder.querySelector('.file-rows')?.textContent.includes(wanted));
  field.focus();
  field.select();
  const start = performance.now();
  document.execCommand('insertText', false, text);
  await new Promise<void>((resolve) => {
    const changes = new MutationObserver(check);
    function check(): void {
      if (!isShown()) return;
      changes.disconnect();
      resolve();
    }
    changes.observe(finder, { childList: true, subtree: true, characterData: true });
    queueMicrotask(check);
  });
  finder.querySelector('[data-row]')?.getBoundingClientRect();
  return performance.now() - start;
}

export async function filesSuite(sandbox: Sandbox): Promise<Result[]> {
  const repository = Repository.at(sandbox.project, sandbox.env);
  const write = (file: number, count: number): void =>
    repository.write({ [pathOf(file)]: lines(count, { 2: `export const total${file}Pence = 0;` }) });
  for (let file = 0; file < FILES; file++) write(file, 20);
  // Or git would read every file again at each look, as it does those no older than its index.
  await delay(1100);
  repository.commit();
  for (let file = 0; file < FILES; file += CHANGED_EVERY) write(file, 30);

  const app = new App(sandbox);
  await app.launch();
  await app.open('shell');
  await app.button('Files').click();
  await app.window.getByRole('treeitem').waitFor();
  await delay(5000);
  const fieldNamed = (name: string) => app.window.getByRole('combobox', { name, exact: true });
  const keys: number[] = [];
  for (const typed of TYPED)
    for (let length = 1; length <= typed.length; length++) {
      keys.push(await fieldNamed('Go to file').evaluate(timeTyping, { text: typed.slice(0, length) }));
      await delay(100);
    }
  const greps: number[] = [];
  const search = await medianOf(RUNS, async () => {
    await delay(1000);
    const text = `total${40_001 + greps.length}Pence`;
    // By turns, so that both meet the same machine.
    greps.push(await timed(() => repository.git('grep', '-n', '-i', '-F', text)));
    await delay(1000);
    return fieldNamed('Search text').evaluate(timeTyping, { text, wanted: text });
  });
  const grep = percentile(greps, 0.5);
  await app.quit('--stop-agents');
  return [
    { measure: 'A key in Go to file, p50', unit: 'ms', value: percentile(keys, 0.5), target: 16 },
    { measure: 'A key in Go to file, p95', unit: 'ms', value: percentile(keys, 0.95), target: 16 },
    { measure: 'First search results', unit: 'ms', value: search, baseline: grep, target: grep + 50 },
  ];
}
