// Recto 0.2.0 had a request for each thing that can be answered, and kept a draft whole. This rewrites what it left waiting.
import { Draft } from '@shared/answering';
import type { Tab } from '@shared/app-state';
import { editsBetween } from '@shared/draft-edits';
import { z } from 'zod';
import { storedDraft } from '../core/answering/released-drafts';
import { endingOfAttachedImage } from '../formats/attached-image';

type Stored = { key: string; name: string } & Record<string, unknown>;

const Parts = z.record(z.string(), z.unknown());

function upgraded({ key, name, keptAt, page, input: given }: Stored, tabs: Tab[]): object {
  const { id, sessionId, askId, content, draft, ...input } = Parts.parse(given);
  const tab = tabs.find((each) => each.id === id);
  const kind = name.startsWith('review.') ? 'changes' : name.startsWith('previews.') ? 'preview' : 'page';
  // The host finds the top of the checkout from any folder in it.
  const checkout = (kind === 'changes' || tab?.branch ? tab?.dir : tab?.workspace) ?? '/';
  const target = kind === 'page' ? { kind, page: input.page ?? page } : { kind, checkout };
  if (name === 'pages.storeImage') return { name: 'answers.storeImage', input: { ...input, target, id: key } };
  const { action, fields, images, ...words } = Parts.parse(content ?? {});
  const attached = z
    .array(z.string())
    .parse(images ?? [])
    .map((path) => ({ path, name: 'Image' }));
  const said = storedDraft(kind, typeof id === 'string' ? id : undefined).parse(
    draft ?? { ...words, images: attached },
  );
  if (name.endsWith('.saveDraft'))
    return { name: 'answers.edit', title: 'A draft', input: { target, edits: editsBetween(Draft.parse({}), said) } };
  const seen = { ...input, ...target, action, fields, to: id, ask: askId && { sessionId, id: askId } };
  return { name: 'answers.send', input: { key, target: seen, draft: said, sentAt: Date.parse(String(keptAt)) } };
}

/** An entry that is current, or cannot be read, is given back as it is. `spent` are the images that the host has already. */
export function upgradeOutbox(stored: Stored[], tabs: Tab[]): { entries: Stored[]; spent: string[] } {
  const images = stored.filter(({ name }) => name === 'pages.storeImage');
  const spent = images.filter(({ path }) => path).map(({ key }) => key);
  // Until the host had an image, its key stood in for its path.
  const withPath = (_key: string, value: unknown): unknown => {
    const image = images.find(({ key }) => key === value);
    return image
      ? (image.path ??
          image.key + endingOfAttachedImage(image.key, Buffer.from(String(Parts.parse(image.input).bytes), 'base64')))
      : value;
  };
  const upgrade = (entry: Stored): Stored => {
    if (!/^(pages|asks|review|previews)\./.test(entry.name)) return entry;
    try {
      return { ...entry, ...upgraded({ ...entry, input: JSON.parse(JSON.stringify(entry.input), withPath) }, tabs) };
    } catch {
      return entry;
    }
  };
  return { entries: stored.filter(({ key }) => !spent.includes(key)).map(upgrade), spent };
}
