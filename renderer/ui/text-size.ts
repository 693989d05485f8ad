import { formatBytes } from '@shared/limits';

/** As in "5 MiB, over the limit of 1 MiB". */
export function describeExcess(bytes: number, limitBytes: number): string {
  return `${formatBytes(bytes)}, over the limit of ${formatBytes(limitBytes)}`;
}

const PREVIEW_CHARACTERS = 1000;

/** The start of a text that may be megabytes long. CSS can hide the rest, but only after seconds of laying it out. */
export function previewOf(text: string, characters: number = PREVIEW_CHARACTERS): string {
  return text.length > characters ? `${text.slice(0, characters).toWellFormed()}…` : text;
}
