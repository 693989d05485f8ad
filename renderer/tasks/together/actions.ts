export function checkTogether(_repository?: string): void {}
