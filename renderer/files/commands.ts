import type { Tab } from '@shared/app-state';

export function goToFile(_tab: Tab): void {}
export function searchFiles(_tab: Tab): void {}
export function findInFile(): void {}
export function commentInFile(): void {}
