import { messageOf } from '@shared/errors';
import { hostName } from '@shared/hosts';
import { placeOn, splitPlace } from '@shared/places';
import { Folder, Server } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { act } from '../base/failures';
import { openWorkspace, showView } from '../base/view';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import type { PickerItem } from '../ui/Picker';
import { Picker } from '../ui/Picker';
import { Problem } from '../ui/Problem';
import { isPath, typedFolder } from '../ui/typed-folder';
import { useAttempt } from '../ui/use-attempt';
import { useLoaded } from '../ui/use-loaded';
import './hosts.css';

function itemOf(Icon: typeof Folder, label: string, hint?: string): PickerItem {
  return { id: label, label, hint, before: <Icon size={13} className="dim" aria-hidden /> };
}

function ChooseFolder({ name }: { name: string }): ReactElement {
  const recent = useApp(({ hosts }) => hosts.find((host) => host.name === name)?.recentFolders) ?? [];
  const home = placeOn(name, '~');
  const { value } = useLoaded(() => request('workspaces.folders', { dir: home }), [home]);
  const { attempt, problem } = useAttempt();
  const items = [
    ...recent.map((dir) => itemOf(Folder, splitPlace(dir).path, 'recent')),
    ...['~', ...(value?.folders ?? []).map((path) => `~/${path}`)].map((path) => itemOf(Folder, path)),
  ];
  const withTyped = (found: PickerItem[], typed: string): PickerItem[] => {
    const others = found.filter(({ id }) => id !== typed);
    return isPath(typed) ? [itemOf(Folder, typed), ...others] : [...others, itemOf(Folder, typed)];
  };
  const open = (typed: string): void =>
    attempt(async () => {
      await openWorkspace(typedFolder(typed, home, ''));
      closeDialog();
      showView('tabs');
    });
  return (
    <Dialog title={`Open a folder on ${name}`} isBare>
      <Picker label={`Folder on ${name}`} items={items} withTyped={withTyped} onPick={open}>
        {() => <Problem className="picker-note selectable" text={problem} />}
      </Picker>
    </Dialog>
  );
}

function Connecting({ name }: { name: string }): ReactElement {
  const host = useApp(({ hosts }) => hosts.find((each) => each.name === name));
  const [attempt, setAttempt] = useState<{ folder?: string }>({});
  const [ended, setEnded] = useState<{ attempt: object; problem?: string }>();
  useLoaded(async () => {
    const problem = await request('hosts.connect', { name, ...attempt }).then(() => undefined, messageOf);
    setEnded({ attempt, problem });
  }, [attempt]);
  const { problem } = ended?.attempt === attempt ? ended : {};
  if (ended?.attempt === attempt && !problem) return <ChooseFolder name={name} />;
  const cancel = (): void => {
    // One that has sessions goes on being tried.
    if (host && (!problem || host.isHalted)) act('hosts.disconnect', { name });
    closeDialog();
  };
  const tryAgain = (form: FormData): void => setAttempt({ folder: form.get('folder')?.toString() });
  return (
    <Dialog title={problem ? `Not connected to ${name}` : `Connecting to ${name}`} className="wide" onDismiss={cancel}>
      <form className="host-form" action={tryAgain}>
        {problem ? (
          <Problem className="selectable host-words" text={problem.replace(`${name}: `, '')} />
        ) : (
          <p className="dim" role="status">
            {host?.progress ?? 'Signing in…'}
          </p>
        )}
        {problem && (host?.folder || problem.includes('another folder')) && (
          <input
            className="field"
            name="folder"
            aria-label="Folder for Recto on the host"
            placeholder="A folder there for Recto’s files, such as /scratch"
            defaultValue={host?.folder}
          />
        )}
        <footer>
          <Button label="Cancel" onClick={cancel} />
          {problem && <Button kind="primary" label="Try again" type="submit" />}
        </footer>
      </form>
    </Dialog>
  );
}

export function openFolderOn(name: string): void {
  showDialog(<Connecting key={name} name={name} />);
}

export function OpenOnHost(): ReactElement {
  const hosts = useApp((state) => state.hosts);
  const { value: configured = [] } = useLoaded(() => request('hosts.configured', undefined), []);
  const { attempt, problem } = useAttempt();
  const items = [
    ...hosts.map(({ name, state }) => itemOf(Server, name, state)),
    ...configured.filter((name) => !hosts.some((host) => host.name === name)).map((name) => itemOf(Server, name)),
  ];
  // What was typed in full comes first: a near miss would sign in to another machine.
  const withTyped = (found: PickerItem[], typed: string): PickerItem[] => {
    const others = found.filter(({ id }) => id !== typed);
    const own = found.find(({ id }) => id === typed);
    return own || /[@.:]/.test(typed) ? [own ?? itemOf(Server, typed), ...others] : [...others, itemOf(Server, typed)];
  };
  const pick = (typed: string): void => attempt(async () => openFolderOn(hostName(typed)));
  return (
    <Dialog title="Open a folder on a host" isBare>
      <Picker label="Host, or user@host" items={items} withTyped={withTyped} onPick={pick}>
        {() => <Problem className="picker-note selectable" text={problem} />}
      </Picker>
    </Dialog>
  );
}
