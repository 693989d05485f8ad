// The commands with which a project probably runs its own tests.
import { join } from 'node:path';
import { z } from 'zod';
import { listFolder, readJson, readOrEmpty } from '../../system/files/files';

const WithScripts = z.object({ scripts: z.record(z.string(), z.unknown()).default({}) });
const SCRIPTS = ['test', 'check'];
/** What `npm init` writes. */
const NO_TESTS = /no test specified/;

/** In each table, the first of the files that is there counts. */
const SCRIPT_RUNNERS = {
  'pnpm-lock.yaml': 'pnpm',
  'bun.lock': 'bun run',
  'bun.lockb': 'bun run',
  'yarn.lock': 'yarn run',
};
const TEST_COMMANDS: Record<string, string>[] = [
  { 'Cargo.toml': 'cargo test' },
  { 'go.mod': 'go test ./...' },
  {
    'uv.lock': 'uv run pytest',
    'poetry.lock': 'poetry run pytest',
    'pytest.ini': 'pytest',
    'pyproject.toml': 'pytest',
    'tox.ini': 'tox',
  },
  { '.rspec': 'bundle exec rspec', Rakefile: 'bundle exec rake test' },
  { gradlew: './gradlew test', mvnw: './mvnw test', 'pom.xml': 'mvn test' },
  { 'mix.exs': 'mix test' },
  { 'Package.swift': 'swift test' },
  { 'deno.json': 'deno test', 'deno.jsonc': 'deno test' },
  { 'phpunit.xml': 'vendor/bin/phpunit', 'phpunit.xml.dist': 'vendor/bin/phpunit' },
];

export async function suggestChecks(dir: string): Promise<string[]> {
  const [names, manifest, makefile] = await Promise.all([
    listFolder(dir),
    readJson(join(dir, 'package.json'), WithScripts),
    readOrEmpty(join(dir, 'Makefile')),
  ]);
  const pick = (table: Record<string, string>): string | undefined =>
    Object.entries(table).find(([name]) => names.includes(name))?.[1];
  const scripts = SCRIPTS.filter((name) => manifest?.scripts[name] && !NO_TESTS.test(String(manifest.scripts[name])));
  return [
    ...scripts.map((name) => `${pick(SCRIPT_RUNNERS) ?? (name === 'test' ? 'npm' : 'npm run')} ${name}`),
    ...SCRIPTS.filter((name) => new RegExp(`^${name}\\s*:(?!=)`, 'm').test(makefile)).map((name) => `make ${name}`),
    ...TEST_COMMANDS.flatMap((table) => pick(table) ?? []),
  ];
}
