// What the window asks of the desktop shell, which no core is asked.
import { z } from 'zod';
import { request } from './calls';
import { ExportFormat } from './history';
import { ConversationRef, OpenedPage, PageAnchor, Rect } from './page';
import { Found, Pin, PreviewReply, Seek } from './preview';
import { bytes, comparison, nothing, revision, run, session } from './request-parts';
import { Front } from './viewers';

/** What needs the desktop: a dialog, the clipboard, the browser or the page protocol. */
export const desktopRequests = {
  /** The window has loaded, and hears events. */
  'app.listening': request(nothing),
  /** The tab or workspace that the window last had in front. */
  'app.lastFront': request(nothing, Front),
  /** With `isCovered`, another view is over the tabs. */
  'app.look': request(Front.extend({ isCovered: z.boolean(), visits: z.int() })),
  /** Writes the window's `localStorage` to disk. */
  'app.flushStorage': request(nothing),
  'app.isSandboxed': request(nothing, z.boolean()),
  /** With the `id` of a session on a host, a loopback address means that host's. */
  'app.openLink': request(session.partial().extend({ url: z.url({ protocol: /^https?$/ }) })),
  'clipboard.paste': request(nothing),
  'clipboard.write': request(z.object({ text: z.string() })),
  /** Gives the folder that was opened, if the user picked one. */
  'workspaces.pick': request(nothing, z.string().optional()),
  'pages.open': request(comparison.extend({ withScripts: z.boolean() }), OpenedPage),
  'pages.spareUrl': request(nothing, z.string()),
  'pages.copy': request(revision),
  'pages.saveAs': request(revision),
  /** This and `history.restore` ask for a file, and give nothing if the user picks none. */
  'history.export': request(
    z.object({ conversation: ConversationRef, title: z.string(), format: ExportFormat }),
    z.string().optional(),
  ),
  'history.restore': request(nothing, ConversationRef.optional()),
  'runs.showLog': request(run),
};

/** What the window asks of the view that shows the preview of a session's checkout. */
export const previewViewRequests = {
  'previewView.place': request(
    session.extend({ bounds: Rect, pageWidth: z.int().positive().optional(), isCovered: z.boolean() }),
  ),
  'previewView.hide': request(session),
  'previewView.act': request(
    session.extend({ action: z.enum(['back', 'reload', 'focus', 'devTools', 'clearErrors', 'endDetour']) }),
  ),
  'previewView.reply': request(session.extend({ questionId: z.int(), reply: PreviewReply })),
  'previewView.showPins': request(session.extend({ pins: z.array(Pin) })),
  'previewView.selectorsNow': request(session, z.array(z.string().nullable())),
  'previewView.picture': request(session, bytes),
  'previewView.freeze': request(session, z.object({ picture: bytes, url: z.string(), pins: z.array(Rect.nullable()) })),
  'previewView.seek': request(session.extend({ wanted: Seek }), Found.optional()),
  'previewView.source': request(session.extend({ selector: z.string() }), PageAnchor.pick({ file: true, line: true })),
  'previewView.pictureWith': request(
    session.extend({ pin: Pin }),
    z.object({ picture: bytes, rect: Rect, width: z.number() }).optional(),
  ),
};
