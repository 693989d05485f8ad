import type { Status } from '@shared/session';
import type { PluginApi } from './api';

/** The same figures that OpenCode shows under its input box. */
export function statusOf({ state }: PluginApi, sessionId: string): Status {
  const messages = state.session.messages(sessionId);
  const asked = messages.findLast(({ role }) => role === 'user')?.model;
  const reply = messages.findLast(({ tokens }) => tokens && tokens.output > 0);
  const modelOf = ({ providerID, modelID = '' }: { providerID?: string; modelID?: string } = {}) => {
    const models = state.provider.find(({ id }) => id === providerID)?.models ?? {};
    return Object.hasOwn(models, modelID) ? models[modelID] : undefined;
  };

  const status: Status = {
    model: modelOf(asked)?.name ?? asked?.modelID,
    effort: asked?.variant === 'default' ? undefined : asked?.variant,
    // With no prices configured it is 0, which is no figure at all.
    costUsd: state.session.get(sessionId)?.cost || undefined,
  };
  if (!reply?.tokens) return status;
  const { input, output, reasoning, cache } = reply.tokens;
  const usedTokens = input + output + reasoning + cache.read + cache.write;
  const windowTokens = modelOf(reply)?.limit?.context || undefined;
  return {
    ...status,
    context: { usedTokens, windowTokens, usedPercent: windowTokens && Math.round((100 * usedTokens) / windowTokens) },
    updatedAt: new Date(reply.time.completed ?? reply.time.created).toISOString(),
  };
}
