import type { RequestInput, RequestName } from '@shared/contract';
import { messageOf } from '@shared/errors';
import { create } from 'zustand';
import { request } from './bridge';

/** Why the user's last action failed, where no view has a place to say it. */
export const useFailure = create<{ text?: string }>()(() => ({}));

export function showFailure(error: unknown): void {
  useFailure.setState({ text: messageOf(error) });
}

/** Makes a request whose only result of interest is a failure. */
export function act<Name extends RequestName>(name: Name, input: RequestInput<Name>): void {
  request(name, input).catch(showFailure);
}
