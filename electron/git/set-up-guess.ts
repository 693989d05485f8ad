// What a new worktree of a repository probably needs before it can be worked in.
import { basename } from 'node:path';
import { type Checkout, checkoutsOf, isLinked } from './checkout';
import { pathOf } from './names';

export const INCLUDE_FILE = '.worktreeinclude';

/** For each language, its lock files and what installs from each. The first that is there counts. */
const INSTALLERS: Record<string, string>[] = [
  {
    'pnpm-lock.yaml': 'pnpm install --frozen-lockfile',
    'bun.lock': 'bun install --frozen-lockfile',
    'bun.lockb': 'bun install --frozen-lockfile',
    // Yarn 1 and its successors have no flag in common for keeping the lock file as it is.
    'yarn.lock': 'yarn install',
    'package-lock.json': 'npm ci',
    'npm-shrinkwrap.json': 'npm ci',
    'deno.lock': 'deno install',
  },
  {
    'uv.lock': 'uv sync',
    'poetry.lock': 'poetry install',
    'pdm.lock': 'pdm sync',
    'Pipfile.lock': 'pipenv sync --dev',
  },
  { 'Gemfile.lock': 'bundle install' },
  { 'composer.lock': 'composer install' },
  { 'go.sum': 'go mod download' },
  { 'Cargo.lock': 'cargo fetch' },
  { 'mix.lock': 'mix deps.get' },
];

/** The checkout whose ignored files a new worktree gets. A bare repository has none, so there it is the given one. */
export async function mainCheckoutOf(checkout: Checkout): Promise<Checkout> {
  const [main] = isLinked(checkout) ? await checkoutsOf(checkout) : [];
  return main?.head ? checkout.open(main.dir) : checkout;
}

export async function guessCommand({ look }: Checkout): Promise<string | undefined> {
  // A new worktree gets no lock file that is untracked.
  const names = await look.fields(['ls-files', '-z', '--', ...INSTALLERS.flatMap(Object.keys)]);
  const commands = INSTALLERS.flatMap((each) => Object.entries(each).find(([name]) => names.includes(name))?.[1] ?? []);
  return commands.join(' && ') || undefined;
}

/** Not those inside an ignored folder, such as node_modules. */
export async function ignoredEnvFiles({ look }: Checkout): Promise<string[]> {
  const ignored = await look.fields(['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z']);
  return ignored.map(pathOf).filter((path) => !path.endsWith('/') && basename(path).startsWith('.env'));
}
