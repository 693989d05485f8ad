import type { HistoryActivity } from '@shared/history';
import { create } from 'zustand';
import { bridge } from './bridge';

/** What the history process is doing: indexing, or writing an export. */
export const useHistoryActivity = create<HistoryActivity>()(() => ({}));
bridge.on('history', (activity) => useHistoryActivity.setState(activity, true));
