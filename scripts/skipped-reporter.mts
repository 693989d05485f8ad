import type { Reporter, TestModule } from 'vitest/node';

/** Vitest only counts skipped tests. This names them, unless they were left out by a filter, and in CI fails the run. */
export class SkippedReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]): void {
    if (modules[0]?.project.globalConfig.testNamePattern) return;
    for (const { children, relativeModuleId } of modules) {
      for (const { fullName } of children.allTests('skipped')) {
        console.log(`Skipped: ${relativeModuleId} > ${fullName}`);
        if (process.env.RECTO_TEST_NO_SKIPS) process.exitCode = 1;
      }
    }
  }
}
