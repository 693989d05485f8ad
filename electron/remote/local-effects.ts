// A host's requests that end in something on this machine: a file or an editor.
import { homedir } from 'node:os';
import { formatBytes, LIMITS } from '@shared/limits';
import type { PageRef } from '@shared/page';
import { editorForHost, startEditor } from '../core/links/editor';
import { writeAtomically } from '../system/files/atomic-file';
import type { Environment } from '../system/processes/environment';
import type { Host } from './host';
import type { InputOf } from './wire';

/** `path` is where the user chose to save it. The host never learns it. */
export async function exportFrom(
  host: Host,
  { conversation, format, path }: InputOf<'history.exportTo'>,
): Promise<void> {
  const { agent, id } = conversation;
  const [lane, headers] = await host.line.connected.openOnceAgreed('/export', { agent, id, format });
  async function* bounded(): AsyncGenerator<Buffer> {
    let size = 0;
    for await (const chunk of lane.end()) {
      size += chunk.length;
      if (size > LIMITS.exportBytes) throw new Error(`It is over the limit of ${formatBytes(LIMITS.exportBytes)}.`);
      yield chunk;
    }
    // A lane that is cut just ends.
    if (size !== Number(headers['content-length']))
      throw new Error(`${host.name} closed the connection before all of it had come.`);
  }
  await writeAtomically(path, bounded());
}

/** In the user's own editor if that can reach a host, and otherwise in a terminal's editor there. */
export async function openFileOn(
  host: Host,
  input: InputOf<'files.open'>,
  editor: string,
  env: Environment,
): Promise<PageRef | undefined> {
  const commandFor = await editorForHost(editor, host.name, env, homedir());
  const path = commandFor && (await host.call('files.findForEditor', input));
  if (!commandFor || !path) return host.call('files.openInTerminal', input);
  // Anything else could be an option of the editor's.
  if (!/^\/[^\0-\x1f]*$/.test(path)) throw new Error(`${host.name} gave no usable path for that file.`);
  await startEditor(commandFor({ ...input, path }), env, homedir());
  return undefined;
}
