import type { Bridge } from '@shared/bridge';
import type { RequestInput, RequestName, RequestOutput } from '@shared/contract';

export const bridge = (window as unknown as { recto: Bridge }).recto;
export const isMac = bridge.platform === 'darwin';
export const isPhone = bridge.platform === 'phone';

/** A control whose request this viewer may not ask is left out. */
export function mayAsk(name: RequestName): boolean {
  return bridge.mayAsk?.(name) ?? true;
}

export async function request<Name extends RequestName>(
  name: Name,
  input: RequestInput<Name>,
): Promise<RequestOutput<Name>> {
  const outcome = await bridge.request(name, input);
  if ('error' in outcome) throw new Error(outcome.error);
  return outcome.value;
}
