import { shellCommand } from '../processes/command-line';
import type { Environment } from '../processes/environment';
import { CARRIED_VARIABLES } from '../processes/node-mode';
import { runProgram } from '../processes/programs';

/** The machine's, then the user's, which win. */
const REGISTRY_KEYS = ['HKLM\\SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Environment', 'HKCU\\Environment'];

/**
 * Windows has no login shell to ask. The registry has the variables that a packaged Electron deletes, and the folders that
 * an installer has added to the PATH since we started.
 */
export async function withStoredVariables(env: Environment, run: typeof runProgram = runProgram): Promise<Environment> {
  const listings = await Promise.all(
    REGISTRY_KEYS.map((key) => {
      // reg prints in the code page of its console, which is a hidden one of its own.
      const [file, ...args] = shellCommand(`chcp 65001 >nul & reg query "${key}"`, env, 'win32');
      return run(file, args, { env }).catch(() => '');
    }),
  );
  const stored = [...listings.join('\n').matchAll(/^\s+(\w+)\s+REG_(?:EXPAND_)?SZ +(.+)$/gm)].map(
    ([, name = '', value = '']) => [name.toUpperCase(), value] as const,
  );
  // A folder on the PATH may be given from a variable that is as new as it is.
  const values = new Map([
    ...stored,
    ...Object.entries(env).map(([name, value]) => [name.toUpperCase(), value] as const),
  ]);
  const expand = (value: string): string =>
    value.replace(/%([^%]+)%/g, (whole, name: string) => values.get(name.toUpperCase()) ?? whole);
  const valuesOf = (wanted: string): string[] =>
    stored.flatMap(([name, value]) => (name === wanted ? expand(value) : []));
  const carried = CARRIED_VARIABLES.flatMap(({ name }) => valuesOf(name).map((value) => [name, value]));
  const folders = [env.PATH ?? '', ...valuesOf('PATH')].flatMap((list) => list.split(';')).filter(Boolean);
  return { ...Object.fromEntries(carried), ...env, PATH: [...new Set(folders)].join(';') };
}
