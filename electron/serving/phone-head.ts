// What a phone puts before a page. Its frame can load nothing, so all of it is inline.
import type { RenderedPage } from '@shared/page-format';
import { libraryPath } from '@shared/page-libraries';
import frameStyles from '../../resources/page-frame.css?raw';
import phoneStyles from '../../resources/page-phone.css?raw';
import touchStyles from '../../resources/page-touch.css?raw';
import { lookOf } from '../formats/page-look';
import { readLibrarySync, readOwnFile } from './own-files';
import { FRAME_SCRIPT_HASH, frameScriptFor, hashSourceOf } from './page-document';

/** How `swapLibraries` and a page with formulas name one of our stylesheets. */
const OWN_STYLESHEET = new RegExp(`(?<=")${libraryPath('')}[\\w/-]{1,100}\\.css(?=")`, 'g');
/** More than a page has use for. It could name hundreds. */
const MOST_STYLESHEETS = 4;

let scriptSources: string | undefined;

/** As a policy names them, the only scripts that run in a page on a phone: ours, and Mermaid. */
export function phoneScriptSources(): string {
  scriptSources ??= `${FRAME_SCRIPT_HASH} ${hashSourceOf(readLibrarySync('mermaid.js'))}`;
  return scriptSources;
}

async function libraryStylesOf({ html }: RenderedPage): Promise<string> {
  const paths = [...new Set(html.match(OWN_STYLESHEET))].slice(0, MOST_STYLESHEETS);
  const files = await Promise.all(paths.map(readOwnFile));
  return files.map((file) => file?.bytes ?? '').join('\n');
}

export async function phoneHeadOf(page: RenderedPage): Promise<string> {
  const policy = [
    "default-src 'none'",
    `script-src ${phoneScriptSources()}`,
    "style-src 'unsafe-inline'",
    'img-src data:',
    'media-src data:',
    'font-src data:',
    "form-action 'none'",
    "base-uri 'none'",
  ].join('; ');
  const look = page.hasOwnLook ? '' : lookOf(page) + touchStyles;
  const styles = frameStyles + phoneStyles + look + (await libraryStylesOf(page));
  return `<meta http-equiv="Content-Security-Policy" content="${policy}"><style>${styles}</style>${frameScriptFor(page, 'data-phone')}`;
}
