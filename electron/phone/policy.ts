import { phoneScriptSources } from '../serving/phone-head';

/** What a browser is told with each of the app's files: it talks to Recto alone, and no other site may frame it. */
export function headersFor(origin: string): Record<string, string> {
  const policy = [
    "default-src 'none'",
    // A page's frame is under this policy as well as its own, so what it needs is admitted here too.
    `script-src 'self' 'wasm-unsafe-eval' ${phoneScriptSources()}`,
    "font-src 'self' data:",
    'media-src data:',
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    `connect-src 'self' ${origin.replace(/^http/, 'ws')}`,
    "manifest-src 'self'",
    "worker-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  return {
    'content-security-policy': policy.join('; '),
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-resource-policy': 'same-origin',
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
    'x-dns-prefetch-control': 'off',
  };
}
