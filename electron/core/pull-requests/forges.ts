// Finds the project that a repository's pull requests are against, and the way to it.
import { Refusal } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { type Forge, ForgeTrouble, type Head, type Project, type ProjectFacts } from '../../forge/forge';
import { isSameProject, openForge, parseAddress, projectAt } from '../../forge/projects';
import type { Checkout } from '../../git/checkout';
import { repositoryOf } from '../../git/git-folder';
import { addressesOf, type PushTarget } from '../../git/remotes';
import { remotesOf } from '../../git/upstream';
import type { Environment } from '../../system/processes/environment';
import { remembering } from '../../system/scheduling';
import type { BackOff } from './back-off';

const REMOTES_REMEMBERED = 500;

class NoForge extends Refusal {
  constructor() {
    super(
      'No remote of this repository is on GitHub or GitLab. For a server of your own, sign in with "gh auth login" or "glab auth login" first.',
    );
  }
}

interface ForgeRemote {
  name: string;
  project: Project;
}

/** A repository's place on a forge. */
export interface Site {
  forge: Forge;
  facts: ProjectFacts;
  /** Those that are on a forge. */
  remotes: ForgeRemote[];
  /** Undefined for a branch that is pushed to another server. */
  headOf(checkout: Checkout, target: PushTarget): Promise<Head | undefined>;
}

interface Parts {
  backOff: BackOff;
  environmentIn(dir: string): Promise<Environment>;
}

/** All of the settings that decide a repository's site. */
function remoteSettingsOf({ settings }: Checkout): string {
  return [...settings].filter(([key]) => /^(remote\..+\.(url|pushurl|.+-resolved.*)|url\..+)$/.test(key)).join();
}

/** The project that the user has chosen with `gh repo set-default`, or with glab's like. */
function chosenAmong(remotes: ForgeRemote[], { settings }: Checkout): Project | undefined {
  for (const { name, project } of remotes) {
    const choice = ['gh-resolved', 'glab-resolved-base', 'glab-resolved']
      .map((key) => settings.get(`remote.${name}.${key}`))
      .find(Boolean);
    if (choice === 'base') return project;
    const path = choice && parseAddress(`https://${project.server}/${choice.replace(/^base:/, '')}`)?.path;
    if (path) return { ...project, path };
  }
  return undefined;
}

export class Forges {
  private readonly sites = new Map<string, { settings: string; foundAt: number; site: Promise<Site> }>();

  constructor(private readonly parts: Parts) {}

  /** It throws what keeps Recto from the forge. One that was found within `maxAgeMs` will do. */
  siteOf(checkout: Checkout, maxAgeMs: number = LIMITS.restingLookMs): Promise<Site> {
    const [repository, settings] = [repositoryOf(checkout), remoteSettingsOf(checkout)];
    const known = this.sites.get(repository);
    if (known?.settings === settings && Date.now() - known.foundAt < maxAgeMs) return known.site;
    const found = { settings, foundAt: Date.now(), site: this.find(checkout) };
    this.sites.set(repository, found);
    found.site.catch(() => this.sites.get(repository) === found && this.sites.delete(repository));
    return found.site;
  }

  private async find(checkout: Checkout): Promise<Site> {
    const dir = repositoryOf(checkout);
    const names = remotesOf(checkout);
    const addresses = await Promise.all(names.map((name) => addressesOf(checkout, name, 'url')));
    if (!addresses.flat().some(parseAddress)) throw new NoForge();
    // Not a task's own folder, whose variables an agent may have had a say in.
    const env = await this.parts.environmentIn(dir);
    const projects = remembering<Project | undefined>(REMOTES_REMEMBERED);
    const projectOf = (given: string[]): Promise<Project | undefined> => projects(given, () => projectAt(given, env));
    const found = await Promise.all(addresses.map(projectOf));
    const remotes = names.flatMap((name, at) => (found[at] ? { name, project: found[at] } : []));
    const named = (wanted: string): Project | undefined => remotes.find(({ name }) => name === wanted)?.project;
    const chosen = chosenAmong(remotes, checkout);
    const own = chosen ?? named('origin') ?? named('upstream') ?? remotes[0]?.project;
    if (!own) throw new NoForge();

    const reach = async (project: Project): Promise<Pick<Site, 'forge' | 'facts'>> => {
      const forge = this.guarded(dir, await openForge(project, { env, dir }));
      return { forge, facts: await forge.describe() };
    };
    let reached = await reach(own);
    const { parent } = reached.facts;
    if (parent && !chosen) {
      // A fork of a fork may have the first of the line as its `upstream`.
      const upstream = named('upstream');
      const isAnother = upstream?.server === own.server && !isSameProject(upstream, own);
      reached = await reach(isAnother ? upstream : { ...own, path: parent });
    }
    const pushedTo = remembering<Project | undefined>(REMOTES_REMEMBERED);
    return {
      ...reached,
      remotes,
      async headOf(from, { remote, branch }) {
        const project = await pushedTo([remote], () => addressesOf(from, remote, 'pushurl').then(projectOf));
        return project?.server === own.server ? { path: project.path, branch } : undefined;
      },
    };
  }

  /** Each request, whoever makes it, heeds the back-off and adds to what that knows. */
  private guarded(repository: string, forge: Forge): Forge {
    const { backOff } = this.parts;
    const { project } = forge;
    const ask = async <T>(request: () => Promise<T>): Promise<T> => {
      try {
        const limit = backOff.rateLimitOn(project.server);
        if (limit) throw limit;
        const known = backOff.troubleIn(repository);
        const reply = await request();
        backOff.noteReply(repository, known);
        return reply;
      } catch (error) {
        if (!(error instanceof ForgeTrouble)) throw error;
        backOff.noteFailure(repository, project.server, error);
        // The user may mend it with another PATH or token among their variables.
        if (['missing', 'old', 'signed-out'].includes(error.kind)) this.sites.delete(repository);
        throw error;
      }
    };
    return {
      project,
      describe: () => ask(() => forge.describe()),
      look: (heads) => ask(() => forge.look(heads)),
      open: (order) => ask(() => forge.open(order)),
      markReady: (number) => ask(() => forge.markReady(number)),
      merge: (number, order) => ask(() => forge.merge(number, order)),
      logOf: (check) => ask(() => forge.logOf(check)),
      threads: (number) => ask(() => forge.threads(number)),
      reply: (number, threadId, text) => ask(() => forge.reply(number, threadId, text)),
      resolve: (number, threadId, isResolved) => ask(() => forge.resolve(number, threadId, isResolved)),
      topic: (number, kind) => ask(() => forge.topic(number, kind)),
    };
  }
}
