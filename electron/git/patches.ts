import type { Change } from './listing';
import { pathOf, quoted } from './names';

/** Git ends a name that has a space in it with a tab, on these two lines only. */
function nameLine(sign: string, name: string): string {
  return `${sign} ${name}${name.includes(' ') ? '\t' : ''}`;
}

function hunksFor({ kind, hunks, before, after }: Change): string | undefined {
  if (kind !== 'repository') return hunks;
  const rows = [before && `-Subproject commit ${before.id}\n`, after && `+Subproject commit ${after.id}\n`];
  return `@@ -${before ? 1 : '0,0'} +${after ? 1 : '0,0'} @@\n${rows.join('')}`;
}

/** A change from `changesWithHunks`, in git's form. Undefined if its lines were not read. */
export function patchOf(change: Change): string | undefined {
  const { name, oldName, kind, before, after } = change;
  const hunks = hunksFor(change);
  if (kind === 'unread' || hunks === undefined) return undefined;
  const spelt = (given: string): string => pathOf(quoted(given));
  const [from, to] = [before ? spelt(`a/${oldName}`) : '/dev/null', after ? spelt(`b/${name}`) : '/dev/null'];
  const lines = [
    `diff --git ${spelt(`a/${oldName}`)} ${spelt(`b/${name}`)}`,
    !before && `new file mode ${after?.mode}`,
    !after && `deleted file mode ${before?.mode}`,
    before && after && before.mode !== after.mode && `old mode ${before.mode}\nnew mode ${after.mode}`,
    name !== oldName && `rename from ${spelt(oldName)}\nrename to ${spelt(name)}`,
    (kind === 'binary' || kind === 'image') && before?.id !== after?.id && `Binary files ${from} and ${to} differ`,
    hunks && `${nameLine('---', from)}\n${nameLine('+++', to)}`,
  ];
  return `${lines.filter(Boolean).join('\n')}\n${hunks}`;
}
