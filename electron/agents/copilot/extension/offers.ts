import { stampOfFile } from '../../ask-edit';
import { Offers } from '../../reporting/offers';
import type { CopilotSession } from './api';

/** `type` is the name of its event, without ".requested". */
export interface Asked {
  id: string;
  type: string;
  data: Record<string, unknown>;
}

export async function pendingPermissions({ rpc }: CopilotSession): Promise<Asked[]> {
  const { items } = await rpc.permissions.pendingRequests();
  return items.map(({ requestId, request }) => ({ id: requestId, type: 'permission', data: request }));
}

/** Without `hasConsent` Copilot takes no answer to a permission, so that is offered only to be shown. */
export class CopilotOffers extends Offers<Asked, object> {
  constructor(
    private readonly session: CopilotSession,
    address: { home: string; sessionId: string },
    private readonly hasConsent: boolean,
  ) {
    super(address);
  }

  protected describe({ type, data }: Asked): object {
    const edits: { before?: { path: string } }[] = Array.isArray(data.fileEdits) ? data.fileEdits : [];
    const stamps = edits.flatMap(({ before }) => (before ? [[before.path, stampOfFile(before.path)]] : []));
    const isAnswerable = type !== 'permission' || this.hasConsent;
    return { conversationId: this.session.sessionId, type, data, isAnswerable, stamps: Object.fromEntries(stamps) };
  }

  protected async pass({ id: requestId, type }: Asked, reply: object): Promise<boolean> {
    const { ui, permissions } = this.session.rpc;
    const onScreen = type === 'elicitation' ? ui.handlePendingElicitation : ui.handlePendingExitPlanMode;
    const answer = type === 'permission' ? permissions.handlePendingPermissionRequest : onScreen;
    return (await answer({ ...reply, requestId })).success;
  }
}
