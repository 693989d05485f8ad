import type { Commands } from '../base/commands';

export const offerRetry: Commands['try-again'] = () => {};
