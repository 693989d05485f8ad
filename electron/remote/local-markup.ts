// The window puts this HTML straight into its own document, so it is made here and never taken from a host.
import type { Transcript } from '@shared/history';
import type { TurnBackground } from '@shared/origin';
import type { ShownStretch } from '@shared/timeline';
import type { Host } from './host';
import type { InputOf } from './wire';

async function loadRenderer(): Promise<(markdown: string) => string> {
  return (await import('../formats/message-markdown')).messageHtml;
}

export async function readTranscript(host: Host, input: InputOf<'history.transcript'>): Promise<Transcript> {
  const [transcript, render] = await Promise.all([host.call('history.transcript', input), loadRenderer()]);
  const entries = transcript.entries.map((entry) => ({
    ...entry,
    html: entry.kind === 'agent' ? render(entry.text) : undefined,
  }));
  return { ...transcript, entries };
}

export async function readTimeline(host: Host, input: InputOf<'timeline.read'>): Promise<ShownStretch> {
  const [stretch, render] = await Promise.all([host.call('timeline.read', input), loadRenderer()]);
  return { ...stretch, turns: stretch.turns.map((turn) => ({ ...turn, replyHtml: render(turn.reply) })) };
}

export async function readBackground(
  host: Host,
  input: InputOf<'origins.background'>,
): Promise<TurnBackground | undefined> {
  const [background, render] = await Promise.all([host.call('origins.background', input), loadRenderer()]);
  if (!background) return undefined;
  const plans = background.plans.map((plan) => ({ ...plan, html: plan.html && render(plan.text ?? '') }));
  return { ...background, plans };
}
