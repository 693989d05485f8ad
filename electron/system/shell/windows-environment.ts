import type { Environment } from '../processes/environment';
import { CARRIED_VARIABLES } from '../processes/node-mode';
import { runProgram } from '../processes/programs';

/** The machine's, then the user's, which win. */
const REGISTRY_KEYS = ['HKLM\\SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Environment', 'HKCU\\Environment'];

/** Windows has no login shell to ask, and no launcher of ours comes before an app that the Start menu opens. */
export async function withDeletedVariables(
  env: Environment,
  run: typeof runProgram = runProgram,
): Promise<Environment> {
  const listings = await Promise.all(
    REGISTRY_KEYS.map((key) => run('reg.exe', ['query', key], { env }).catch(() => '')),
  );
  const lookUp = (name: string): string | undefined =>
    Object.entries(env).find(([each]) => each.toUpperCase() === name.toUpperCase())?.[1];
  const stored = [...listings.join('\n').matchAll(/^\s+(\w+)\s+REG_(?:EXPAND_)?SZ\s+(.+)$/gm)]
    .filter(([, name]) => CARRIED_VARIABLES.some((carried) => carried.name === name))
    .map(([, name, value = '']) => [
      name,
      value.replace(/%([^%]+)%/g, (whole, inner: string) => lookUp(inner) ?? whole),
    ]);
  return { ...Object.fromEntries(stored), ...env };
}
