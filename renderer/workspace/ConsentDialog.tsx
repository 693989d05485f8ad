import { quoteWord } from '@shared/quote';
import { describeCommand } from '@shared/workspace';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';

/** Nothing in a command may hide, or rearrange, what stands around it. */
function visible(text: string): string {
  return text
    .replace(/(?!\n)[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)
    .replace(/\n\s*\n/g, '\n');
}

function Step({
  name,
  command,
  dir,
  env,
}: {
  name: string;
  command: string;
  dir?: string;
  env: Record<string, string>;
}): ReactElement {
  const variables = Object.entries(env).map(([key, value]) => `${key}=${quoteWord(value)} `);
  return (
    <li>
      <p className="dim">
        {name}
        {dir && ` · in ${visible(dir)}`}
      </p>
      <pre className="listing">{visible(variables.join('') + command)}</pre>
    </li>
  );
}

/** Shows every command of a workspace file before any of them runs. */
export function ConsentDialog(): ReactElement | null {
  const consent = useApp((state) => state.consent);
  if (!consent) return null;
  const {
    plan: { root, before, worktree, env, sessions },
    digest,
    hasChanged,
  } = consent;
  const decide = (isAgreed: boolean) => (): void => act('workspaces.decide', { dir: root, digest, isAgreed });
  return (
    <Dialog
      key={digest}
      title={hasChanged ? 'This workspace’s commands have changed' : 'Run this workspace’s commands?'}
      className="wide"
      onDismiss={decide(false)}
    >
      <p className="dim">
        They come from the workspace file in {root}, and run as you. Recto asks again when they change.
      </p>
      <ul className="steps-to-run">
        {before && <Step name="First" command={before} env={env} />}
        {sessions.map((each) => (
          <Step
            key={each.key}
            name={each.title ?? 'Session'}
            command={describeCommand(each)}
            dir={each.dir === root ? undefined : each.dir}
            env={each.env}
          />
        ))}
        {worktree?.setup && <Step name="In each new task’s worktree" command={worktree.setup} env={env} />}
        {worktree?.teardown && (
          <Step name="Before a task’s worktree is removed" command={worktree.teardown} env={env} />
        )}
      </ul>
      <footer>
        <Button label="Cancel" onClick={decide(false)} />
        <Button kind="primary" label="Run them" onClick={decide(true)} />
      </footer>
    </Dialog>
  );
}
