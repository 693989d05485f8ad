import { Id } from '@shared/ids';
import { readJson } from '../../system/files/files';
import type { CallerRule } from '../caller-rule';
import { Report, reportPath } from './report';

/** For an agent that gives its commands their conversation's id in `marker`. */
export function callerByVariable(marker: string): CallerRule {
  return {
    marker,
    async identify({ exchange, card, env }) {
      const report = await readJson(reportPath(exchange), Report);
      if (!report) return { conversationId: card.conversationId, isOwn: true };
      const conversationId = Id.safeParse(env[marker]).data ?? report.sessionId;
      return { conversationId, isOwn: conversationId === report.sessionId };
    },
  };
}
