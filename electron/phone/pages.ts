import type { phonePageRequests } from '@shared/phone-requests';
import type { CoreHandlers } from '../core/requests/handlers';
import { phoneHeadOf, phoneScriptSources } from '../serving/phone-head';
import type { Handlers } from '../system/link/calls';

export function pageHandlers(core: CoreHandlers): Handlers<typeof phonePageRequests> {
  return {
    async 'phone.page'(wanted) {
      const { rendered, changes } = await core['pages.render'](wanted);
      const { html, hasScripts, hasDiagram } = rendered;
      const head = await phoneHeadOf(rendered);
      return { head, scriptSources: phoneScriptSources(), untrustedHtml: html, hasScripts, hasDiagram, changes };
    },
  };
}
