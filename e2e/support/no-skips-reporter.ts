import type { FullResult, Reporter, TestCase, TestResult } from '@playwright/test/reporter';

/** In CI, fails a run in which a test was skipped. The list of tests says which. */
export default class NoSkipsReporter implements Reporter {
  private skipped = 0;

  printsToStdio(): boolean {
    return false;
  }

  onTestEnd(_test: TestCase, { status }: TestResult): void {
    if (status === 'skipped') this.skipped++;
  }

  async onEnd(): Promise<Pick<FullResult, 'status'> | undefined> {
    if (this.skipped === 0 || !process.env.RECTO_TEST_NO_SKIPS) return undefined;
    console.log(`${this.skipped} skipped, and RECTO_TEST_NO_SKIPS is set.`);
    return { status: 'failed' };
  }
}
