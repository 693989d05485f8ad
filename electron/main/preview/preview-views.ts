import type { AppState } from '@shared/app-state';
import type { previewViewRequests } from '@shared/desktop-requests';
import type { Fleet } from '../../remote/fleet';
import type { Handlers } from '../../system/link/calls';
import type { AppWindow } from '../window';
import { sourceOf } from './element-source';
import { cookiesRestored } from './partition';
import { PreviewView } from './preview-view';
import { endRoutesExcept, openRoute } from './routes';

/** Each is a process. One that has been let go loads again when it is next shown. */
const VIEWS_KEPT = 3;

/** Keeps a view for each preview that the window has shown, in line with what the core says of it. */
export function previewViewHandlers(
  { events, requests: core, hostOf }: Fleet,
  appWindow: AppWindow,
): Handlers<typeof previewViewRequests> {
  /** By checkout, the one shown last at the end. */
  const views = new Map<string, PreviewView>();
  /** The session that shows each view, or last did. */
  const sessionIds = new Map<string, string>();
  /** The checkout of each session that has shown a view. */
  const checkouts = new Map<string, string>();
  const followed = new WeakSet<object>();
  let wantedId: string | undefined;

  /** The scopes of the views that are about to be made, whose routes must not be ended. */
  const awaited: string[] = [];

  const endUnusedRoutes = (): void =>
    endRoutesExcept([...awaited, ...[...views.values()].map(({ preview }) => preview.scope)]);
  const drop = (checkout: string): void => {
    views.get(checkout)?.dispose();
    views.delete(checkout);
    endUnusedRoutes();
  };
  const follow = ({ tabs }: AppState): void => {
    for (const [checkout, view] of views) {
      const { preview } = tabs.find((tab) => tab.checkout === checkout) ?? {};
      if (preview?.url && preview.scope === view.preview.scope) view.preview = preview;
      else drop(checkout);
    }
  };
  events.on('state', follow);

  const hide = (checkout: string): void => {
    views.get(checkout)?.hide();
    // Or it would go on taking a whole core, out of sight.
    if (views.get(checkout)?.status.condition === 'hung') drop(checkout);
  };

  const create = (checkout: string, preview: PreviewView['preview']): PreviewView => {
    const window = appWindow.ensureOpen();
    if (!followed.has(window)) {
      followed.add(window);
      const hideAll = (): void => [...views.keys()].forEach(hide);
      window.webContents.on('did-navigate', hideAll).on('render-process-gone', hideAll);
      window.once('closed', () => [...views.keys()].forEach(drop));
    }
    // These requests fail only if the session has just closed, or the page's address is too long to keep.
    const tellCore =
      (name: 'previews.noteAddress' | 'previews.offer') =>
      (url: string): void =>
        void (async () => core[name]({ id: sessionIds.get(checkout) ?? '', url }))().catch(() => {});
    return new PreviewView(preview, {
      window,
      dial: hostOf(sessionIds.get(checkout))?.dial,
      onStatus: (status) => appWindow.send('previewStatus', { checkout, status }),
      onAddress: tellCore('previews.noteAddress'),
      onOtherOrigin: tellCore('previews.offer'),
      onKey: (event, input) => appWindow.takeShortcut(event, input) && window.webContents.focus(),
    });
  };

  const viewOf = (id: string): PreviewView => {
    const view = views.get(checkouts.get(id) ?? '');
    if (!view) throw new Error('The preview is not open.');
    return view;
  };

  return {
    async 'previewView.place'({ id, bounds, pageWidth, isCovered }) {
      wantedId = id;
      const state = await core['app.state']();
      follow(state);
      const { preview, checkout = '' } = state.tabs.find((tab) => tab.id === id) ?? {};
      if (preview?.url) {
        awaited.push(preview.scope);
        await Promise.all([openRoute(preview.scope, hostOf(id)?.dial), cookiesRestored(preview.scope)]).finally(() =>
          awaited.splice(awaited.indexOf(preview.scope), 1),
        );
      }
      // The preview may have been hidden again meanwhile, and would then lie over another tab.
      if (!preview?.url || wantedId !== id) return endUnusedRoutes();
      sessionIds.set(checkout, id);
      checkouts.set(id, checkout);
      const view = views.get(checkout) ?? create(checkout, preview);
      views.delete(checkout);
      for (const other of views.keys()) hide(other);
      views.set(checkout, view);
      [...views.keys()].slice(0, -VIEWS_KEPT).forEach(drop);
      view.place(bounds, pageWidth, isCovered);
    },
    'previewView.hide'({ id }) {
      if (wantedId === id) wantedId = undefined;
      hide(checkouts.get(id) ?? '');
    },
    'previewView.act'({ id, action }) {
      const view = viewOf(id);
      const actions = {
        back: () => view.contents.navigationHistory.goBack(),
        reload: () => view.reload(),
        focus: () => view.contents.focus(),
        devTools: () => view.contents.openDevTools({ mode: 'detach' }),
        clearErrors: () => view.clearErrors(),
        endDetour: () => view.endDetour(),
      };
      actions[action]();
    },
    'previewView.reply': ({ id, questionId, reply }) => viewOf(id).reply(questionId, reply),
    'previewView.showPins': ({ id, pins }) => views.get(checkouts.get(id) ?? '')?.pins.show(pins),
    'previewView.selectorsNow': ({ id }) => viewOf(id).pins.selectorsNow(),
    'previewView.picture': ({ id }) => viewOf(id).pins.picture(),
    'previewView.freeze': ({ id }) => viewOf(id).pins.freeze(),
    'previewView.seek': ({ id, wanted }) => viewOf(id).pins.seek(wanted),
    'previewView.source': ({ id, selector }) => sourceOf(viewOf(id).contents, selector),
    'previewView.pictureWith': ({ id, pin }) => viewOf(id).pins.pictureWith(pin),
  };
}
