import type { phonePageRequests } from '@shared/phone-requests';
import type { CoreHandlers } from '../core/requests/handlers';
import type { Handlers } from '../system/link/calls';

export function pageHandlers(_core: CoreHandlers): Handlers<typeof phonePageRequests> {
  return { 'phone.page': () => Promise.reject(new Error('A page can be read only at the desk.')) };
}
