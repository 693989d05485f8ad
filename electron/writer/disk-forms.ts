// A blob in git need not be the file that was on disk. This finds the bytes that a stored version stands for.
import { join } from 'node:path';
import { LIMITS } from '@shared/limits';
import type { FileVersion } from '@shared/review';
import { type Attributes, attributesOf, isFilter } from '../git/attributes';
import { type Checkout, isOn } from '../git/checkout';
import { noteSmudged } from '../git/filtered-files';
import type { Git } from '../git/git';
import { entriesNamed, type IndexEntry } from '../git/index-entries';
import { pathOf } from '../git/names';
import { readBlobs } from '../git/objects';
import { LINK_MODE, SUBMODULE_MODE } from '../git/stand-in';
import { refuse } from './file-states';

const ATTRIBUTES = ['filter', 'ident', 'working-tree-encoding', 'text', 'eol', 'crlf'] as const;

/** The stored versions of some files of one checkout, and the rules that git has for them. */
export class DiskForms {
  private indexEntries: Promise<Map<string, IndexEntry>> | undefined;

  private constructor(
    private readonly checkout: Checkout,
    /** With none, no filter is run. */
    private readonly act: Git | undefined,
    private readonly attributes: Map<string, Attributes<(typeof ATTRIBUTES)[number]> | undefined>,
    private readonly blobs: Map<string, Buffer>,
  ) {}

  static async load(checkout: Checkout, act: Git | undefined, names: string[], ids: string[]): Promise<DiskForms> {
    const [attributes, blobs] = await Promise.all([
      attributesOf(checkout, names, [...ATTRIBUTES]),
      readBlobs(checkout, ids),
    ]);
    return new DiskForms(checkout, act, new Map(names.map((name, at) => [name, attributes[at]])), blobs);
  }

  rulesOf(name: string): { encoding?: string; hasIdent: boolean; isFiltered: boolean } {
    const { 'working-tree-encoding': encoding, ident, filter } = this.attributes.get(name) ?? {};
    return { encoding, hasIdent: ident === 'set', isFiltered: isFilter(this.checkout, filter) };
  }

  blob(id: string): Buffer | undefined {
    return this.blobs.get(id);
  }

  /**
   * A version in the file's own encoding and without its filter's work, though its line ends may be git's.
   * `unfiltered` is what a look has seen of it on disk.
   */
  async contentOf(name: string, stored: FileVersion, unfiltered?: FileVersion): Promise<Buffer> {
    const { encoding, isFiltered } = this.rulesOf(name);
    const isKnown = unfiltered !== undefined && unfiltered.mode !== SUBMODULE_MODE;
    const { id } = isKnown ? unfiltered : stored;
    const blob = this.blobs.get(id) ?? refuse(name, 'has an earlier version that has expired');
    if (stored.mode === LINK_MODE) return blob;
    // A snapshot holds a file as it was on disk, so only what came from the repository is smudged.
    if (isFiltered && !isKnown && this.act && (await this.isInRepository(id))) {
      const smudged = await this.checkedOut(this.act, name, id);
      await noteSmudged(this.checkout, name, id, smudged);
      return smudged;
    }
    return encoding ? this.checkedOut(this.checkout.look, name, id) : blob;
  }

  /**
   * Picks the form in which to write a whole version: the one with the size that git's index noted for it, if it has it,
   * and else `likely`, and else the one that a checkout would make.
   */
  async wholeForm(name: string, { id }: FileVersion, content: Buffer, likely?: Buffer): Promise<Buffer> {
    const { settings, look } = this.checkout;
    const { filter: _filter, ...rules } = this.attributes.get(name) ?? {};
    const autocrlf = settings.get('core.autocrlf');
    const isConverted = isOn(autocrlf) || autocrlf === 'input' || Object.values(rules).some((rule) => rule !== 'unset');
    if (!isConverted || content.length > LIMITS.reviewFileBytes || !content.equals(this.blobs.get(id) ?? content))
      return (isConverted && likely) || content;
    this.indexEntries ??= entriesNamed(this.checkout, [...this.attributes.keys()]);
    const entry = (await this.indexEntries).get(name);
    const withCrlf = Buffer.from(content.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
    const size = entry?.id === id && entry.bytes > 0 ? entry.bytes : undefined;
    const fitting = [likely, content, withCrlf].find((form) => form && form.length === size);
    if (fitting || (likely && size === undefined)) return fitting ?? likely ?? content;
    const checkedOut = await this.checkedOut(look, name, id);
    return checkedOut.length === size ? checkedOut : (likely ?? checkedOut);
  }

  private async isInRepository(id: string): Promise<boolean> {
    const { look, commonDir } = this.checkout;
    const variables = { GIT_OBJECT_DIRECTORY: join(commonDir, 'objects') };
    return (await look.run(['cat-file', '-e', id], { variables })).code === 0;
  }

  private checkedOut(git: Git, name: string, id: string): Promise<Buffer> {
    return git.bytes(['cat-file', '--filters', `--path=${pathOf(name)}`, id]);
  }
}
