/**
 * The user's own, for their own programs. NODE_OPTIONS would act on our scripts, and a packaged Electron deletes both
 * from its environment. So they pass through our processes under other names.
 */
export const CARRIED_VARIABLES = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS'].map((name) => ({
  name,
  carrier: `RECTO_CARRIED_${name}`,
}));

/** For one of our processes. */
export function withCarriedVariables(given: Record<string, string>): Record<string, string> {
  const env = { ...given };
  for (const { name, carrier } of CARRIED_VARIABLES) {
    if (env[name] !== undefined) env[carrier] = env[name];
    delete env[name];
  }
  return env;
}

/** For one of our scripts, run by Electron as Node. */
export function inNodeMode(env: Record<string, string>): Record<string, string> {
  return { ...withCarriedVariables(env), ELECTRON_RUN_AS_NODE: '1' };
}

/** For a program of the user's, started by one of ours. */
export function withoutNodeMode(given: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const { ELECTRON_RUN_AS_NODE: _mode, ...env } = given;
  for (const { name, carrier } of CARRIED_VARIABLES) {
    if (env[carrier]) env[name] = env[carrier];
    delete env[carrier];
  }
  return env;
}
