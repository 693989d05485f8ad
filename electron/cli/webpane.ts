import { reportStarted } from './mcp-reports';
import { readPageSource } from './page-source';
import { runCommandLine } from './program';
import { webpaneProgram } from './webpane-program';

async function serveMcp(): Promise<void> {
  await reportStarted(process.env);
  await (await import('./mcp-server')).serveMcp(process);
}

runCommandLine(webpaneProgram({ caller: process, output: console, readPage: readPageSource, serveMcp }));
