// Runs as an extension of Copilot's, if the user has chosen to answer its permissions in the pane. Joining with a
// handler makes Copilot ask for their consent. The handler decides nothing, so Copilot's own dialog stays.
import { coalesce } from '../../../system/scheduling';
import type { ExtensionOptions } from '../../reporting/extension-file';
import { joinSession } from './api';
import { CopilotOffers, pendingPermissions } from './offers';

declare const RECTO_OPTIONS: ExtensionOptions;

const session = await joinSession({ onPermissionRequest: () => ({ kind: 'no-result' }) });
const offers = new CopilotOffers(session, RECTO_OPTIONS, true);
const look = coalesce(async () => offers.follow(await pendingPermissions(session).catch(() => [])));
session.on(({ type }) => void (type.startsWith('permission.') && look()));
void look();
