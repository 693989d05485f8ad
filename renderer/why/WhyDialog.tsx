import type { Commands } from '../base/commands';

export const showWhy: Commands['why'] = () => {};
