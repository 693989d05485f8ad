import { z } from 'zod';
import { Id } from './ids';
import { LIMITS } from './limits';

const Variables = z.record(z.string().regex(/^[A-Za-z_]\w*$/, 'is not the name of a variable'), z.string());

/** The command and its flags are written as in a shell. */
export const CustomAgent = z.object({
  id: Id,
  name: z.string().min(1),
  command: z.string().min(1),
  /** For a first prompt, with {prompt}, {promptFile}, {promptFolder} or {stdin}. */
  promptFlags: z.string().optional(),
  /** For a new conversation under an {id} that Recto chooses. */
  idFlags: z.string().optional(),
  resumeFlags: z.string().optional(),
  env: Variables.optional(),
});
export type CustomAgent = z.infer<typeof CustomAgent>;

export const Account = z.object({
  name: z.string().regex(/^[^\s\p{C}]([^\p{C}]{0,38}[^\s\p{C}])?$/u, 'must be a name of up to 40 characters'),
  agent: Id,
  env: Variables,
});
export type Account = z.infer<typeof Account>;

/** A browser gives keys, alerts and installing only to a page that came by HTTPS, or from its own machine. */
const SECURE_ORIGIN = /^(https:\/\/[^\s/?#@]+|http:\/\/(localhost|127\.0\.0\.1)(:\d+)?)\/?$/i;

export const PhoneSettings = z.object({
  enabled: z.boolean().default(false),
  port: z.int().min(1024).max(65_535).default(7328),
  /** Where the phone reaches Recto. Without it, `http://localhost:PORT`. */
  origin: z
    .url('must be an address such as https://recto.example.com')
    .regex(SECURE_ORIGIN, 'must begin with https://, or be http://localhost, and have no path')
    .optional(),
  /** Recto runs `tailscale serve`, and takes the origin from Tailscale. */
  usesTailscale: z.boolean().optional(),
});
export type PhoneSettings = z.infer<typeof PhoneSettings>;

export const Settings = z.looseObject({
  defaultAgent: Id.optional(),
  recentFolders: z.array(z.string()).default([]),
  /** For each agent, the arguments that every new session gets, written as in a shell. */
  agentArguments: z.record(z.string(), z.string()).default({}),
  /** What a task's branch begins with, such as "ada/", when it is named after its prompt. */
  branchPrefix: z.string().default(''),
  customAgents: z.array(CustomAgent).default([]),
  accounts: z.array(Account).default([]),
  /** The account that was last picked for an agent in a workspace. */
  workspaceAccounts: z.array(z.object({ workspace: z.string(), agent: Id, account: z.string() })).default([]),
  /** A waiting task starts only while fewer agents than this are at work. */
  maxWorking: z.int().min(1).max(256).default(4),
  /** And only while more than this percentage of its account's quota is left. */
  quotaReserve: z.int().min(0).max(99).default(0),
  /** Copilot then asks, in its own dialog, whether Recto may. */
  answersCopilotPermissions: z.boolean().default(false),
  appearance: z.enum(['system', 'light', 'dark']).default('system'),
  fontSize: z.int().min(8).max(32).default(13),
  /** One font's name, or several with commas. If it is empty, the bundled one. */
  fontFamily: z.string().default(''),
  /** A name from `TERMINAL_THEMES`, or the path of a file of colours. */
  terminalTheme: z.string().default('Recto'),
  /** For a command's id, the keys that replace its usual ones. */
  keys: z.record(z.string(), z.string()).default({}),
  /** Whether terminals are drawn with WebGL where it works. */
  gpu: z.boolean().default(true),
  /** On macOS. It is off because some layouts type "@" with Option. */
  optionIsMeta: z.boolean().default(false),
  /** A command line. If it is empty, $VISUAL, $EDITOR or a usual one is taken. */
  editor: z.string().default(''),
  scrollbackLines: z.int().min(0).max(200_000).default(LIMITS.scrollbackLines),
  liveSessions: z.int().min(1).max(256).default(LIMITS.liveSessions),
  /** A check that takes longer is ended. */
  checkMinutes: z.number().min(0.01).max(1440).default(LIMITS.checkMinutes),
  /** For one session. Without it, half of the machine's. */
  memoryWarningMiB: z.int().min(1).optional(),
  /** While an agent works. */
  keepAwake: z.boolean().default(false),
  hasExplainedBackground: z.boolean().default(false),
  onQuit: z.enum(['ask', 'keep', 'stop']).default('ask'),
  notifications: z.boolean().default(true),
  /** In the window, on Linux and Windows. While it is there, a tap on Alt goes to it. */
  menuBar: z.boolean().default(false),
  showsWelcome: z.boolean().default(true),
  phone: PhoneSettings.prefault({}),
  /** A shell command for each event, which it gets as JSON on standard input. */
  hooks: z
    .object({ pagePublished: z.string(), answerSent: z.string(), needsYou: z.string(), runFinished: z.string() })
    .partial()
    .default({}),
});
export type Settings = z.infer<typeof Settings>;
