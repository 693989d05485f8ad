import { LOOPBACK_PATTERNS } from '@shared/preview';
import { app, protocol, session, type WebContents } from 'electron';

export const APP_SCHEME = 'recto-app';
export const PAGE_SCHEME = 'recto-page';
/** Its name never resolves. */
export const DEAD_PROXY = 'http://nowhere.invalid:9';

/** Set by `npm run dev`. */
export const devServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL;

/** Must run before the app is ready. */
export function configureChromium(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: APP_SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
    { scheme: PAGE_SCHEME, privileges: { standard: true, secure: true, corsEnabled: true } },
  ]);
  // Without this, a page's script can take the keyboard in the middle of a word.
  app.commandLine.appendSwitch('enable-blink-features', 'BlockingFocusWithoutUserActivation');
  // A name look-up is itself a message to the network. Loopback's names, which a preview needs, take none.
  const rules = ['MAP * ~NOTFOUND', ...LOOPBACK_PATTERNS.map((host) => `EXCLUDE ${host}`)];
  app.commandLine.appendSwitch('host-resolver-rules', rules.join(', '));
  app.on('web-contents-created', (_event, contents) => confine(contents));
}

/** Nothing in the window needs the network or any permission, so a page that gets past its own policy finds none. */
export async function lockDown(): Promise<void> {
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, _permission, decide) => decide(false));
  defaultSession.setPermissionCheckHandler(() => false);
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.on('will-download', (event) => event.preventDefault());
  // WebRTC ignores a content security policy, but not a proxy.
  const bypass = ['<-loopback>', ...(devServer ? [new URL(devServer).host] : [])];
  await defaultSession.setProxy({ proxyRules: DEAD_PROXY, proxyBypassRules: bypass.join(';') });
}

function confine(contents: WebContents): void {
  contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');
  contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  contents.on('will-attach-webview', (event) => event.preventDefault());
  // A preview is a browser's page, and is kept to loopback where it is made.
  if (contents.session !== session.defaultSession) return;
  contents.on('will-frame-navigate', (event) => {
    const isReload = event.isMainFrame && event.url === contents.getURL();
    const isOurFrameLoad =
      !event.isMainFrame && event.initiator === contents.mainFrame && event.url.startsWith(`${PAGE_SCHEME}:`);
    if (!isReload && !isOurFrameLoad) event.preventDefault();
  });
}
