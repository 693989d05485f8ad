import type { Tab } from '@shared/app-state';
import { create } from 'zustand';
import { changeSpot, type SpotInFiles } from '../base/spot-in-files';
import { showCheckoutView } from '../base/view';
import type { FileReader } from './file-reader';

/** The Files view that is on show. */
export const shownFiles: { reader?: FileReader } = {};

/** The field that is to get the keyboard, until it has. */
export const useWantedField = create<{ field?: SpotInFiles['field'] }>()(() => ({}));

function showField({ id, checkout }: Pick<Tab, 'id' | 'checkout'>, field: SpotInFiles['field']): void {
  changeSpot(checkout, { field });
  useWantedField.setState({ field });
  showCheckoutView('files', id);
}

export function goToFile(tab: Pick<Tab, 'id' | 'checkout'>): void {
  showField(tab, 'name');
}

export function searchFiles(tab: Pick<Tab, 'id' | 'checkout'>): void {
  showField(tab, 'text');
}

export function findInFile(): void {
  shownFiles.reader?.find();
}

export function commentInFile(): void {
  shownFiles.reader?.commentHere();
}
