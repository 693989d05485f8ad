import type { IFunctionIdentifier, Terminal } from '@xterm/xterm';

const CSI_QUERIES: IFunctionIdentifier[] = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
  { prefix: '>', final: 'q' },
];

/** The PTY host replies to a program's queries. A second reply from here would arrive as typing. */
export function silenceQueries({ parser }: Terminal): void {
  for (const query of CSI_QUERIES) parser.registerCsiHandler(query, () => true);
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true);
  // These sequences query colours, or set them. Setting is ignored too, since a reload could not bring the colours back.
  for (const number of [4, 10, 11, 12]) parser.registerOscHandler(number, () => true);
}
