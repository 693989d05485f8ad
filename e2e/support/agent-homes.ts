import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const CLAUDE_SETTINGS = { disableDeepLinkRegistration: 'disable' };

export function writeFile(path: string, content: string | Uint8Array | object, mode?: number): string {
  mkdirSync(dirname(path), { recursive: true });
  const isData = typeof content === 'string' || content instanceof Uint8Array;
  writeFileSync(path, isData ? content : JSON.stringify(content, null, 2), { mode });
  return path;
}

/**
 * Sets the agents up in a throw-away home, as a user who has already signed in and who
 * is asked before a command runs. Returns the variables that point them at the scripted model.
 */
export function configureAgents(home: string, project: string, modelUrl: string): Record<string, string> {
  writeFile(join(home, '.claude.json'), {
    hasCompletedOnboarding: true,
    projects: { [project]: { hasTrustDialogAccepted: true } },
  });
  writeFile(join(home, '.claude', 'settings.json'), CLAUDE_SETTINGS);
  writeFile(
    join(home, '.codex', 'config.toml'),
    `model = "gpt-6.3-astra"
model_provider = "scripted"
check_for_update_on_startup = false
[analytics]
enabled = false
[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`,
  );
  writeFile(join(home, '.config', 'opencode', 'opencode.json'), {
    $schema: 'https://opencode.ai/config.json',
    model: 'scripted/m1',
    enabled_providers: ['scripted'],
    permission: { bash: { '*': 'allow', 'touch *': 'ask' } },
    provider: {
      scripted: {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: `${modelUrl}/v1`, apiKey: 'made-up' },
        models: {
          m1: {
            name: 'Scripted One',
            limit: { context: 100_000, output: 4000 },
            cost: { input: 3, output: 15 },
            modalities: { input: ['text', 'image'], output: ['text'] },
          },
        },
      },
    },
  });
  // Without these OpenCode installs a package at every start, under a lock that outlasts a kill by a minute.
  mkdirSync(join(home, '.config', 'opencode', 'node_modules'), { recursive: true });
  writeFile(join(home, '.config', 'opencode', 'package-lock.json'), {
    packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } },
  });
  writeFile(join(home, '.pi', 'agent', 'models.json'), {
    providers: {
      scripted: {
        baseUrl: `${modelUrl}/v1`,
        api: 'openai-completions',
        apiKey: 'made-up',
        models: [
          {
            id: 'm1',
            input: ['text', 'image'],
            contextWindow: 100_000,
            cost: { input: 3, output: 15, cacheRead: 0, cacheWrite: 0 },
          },
        ],
      },
    },
  });
  writeFile(join(home, '.pi', 'agent', 'settings.json'), {
    defaultProvider: 'scripted',
    defaultModel: 'm1',
    retry: { enabled: false },
  });
  writeFile(join(home, '.copilot', 'config.json'), { trustedFolders: [project] });
  return {
    PI_OFFLINE: '1',
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
    // A model that it knows to take images.
    COPILOT_MODEL: 'gpt-4.1',
    ANTHROPIC_BASE_URL: modelUrl,
    CLAUDE_CODE_OAUTH_TOKEN: 'made-up',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_AUTOUPDATER: '1',
    SCRIPTED_KEY: 'made-up',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    // A third of OpenCode's work in a test would go on its catalogue of models, and on optimising code that is soon done.
    OPENCODE_MODELS_PATH: writeFile(join(home, '.config', 'no-models.json'), {}),
    BUN_JSC_useFTLJIT: '0',
    BUN_JSC_thresholdForOptimizeAfterWarmUp: '10000',
    BUN_JSC_thresholdForOptimizeAfterLongWarmUp: '10000',
    BUN_JSC_thresholdForOptimizeSoon: '10000',
    // OpenCode installs a package at start; this answers 404 at once.
    npm_config_registry: modelUrl,
  };
}

/** Each agent's own setting. Drawing spinners without a GPU is much of a test's work. */
export function turnOffAnimations(home: string): void {
  writeFile(join(home, '.claude', 'settings.json'), { ...CLAUDE_SETTINGS, prefersReducedMotion: true });
  appendFileSync(join(home, '.codex', 'config.toml'), '[tui]\nanimations = false\n');
  writeFile(join(home, '.local', 'state', 'opencode', 'kv.json'), { animations_enabled: false });
}
