import { faultsOfApps } from '@toolgate/catalogue';
import {
  applyConfig,
  applyPart,
  checkAutomation,
  checkConfig,
  withoutSecrets,
  type ConfigFault,
} from '@toolgate/contracts/config';
import { ToolgateError } from '@toolgate/contracts/errors';
import type { OutputOf, ParsedInputOf } from '@toolgate/contracts/operation';
import { rehearsePart } from '@toolgate/contracts/policy';
import { SECOND_MS, type Caller } from '@toolgate/contracts/primitives';
import { CREDENTIALS } from '@toolgate/contracts/workspace';
import { rehearse, type Change, type ServiceContext } from '@toolgate/service';
import { z } from 'zod';
import { changeWorkspace } from '../records';
import { inviteNewOwners } from '../sign-in/links';
import type { SsoSettings } from '../sign-in/sso-settings';
import { serveExport } from './export';
import { applyWorkspaceSections } from './workspace-sections';
import { issueMissingSecrets } from './secrets';

type Application = ParsedInputOf<typeof applyConfig>;

/** Services start in any order, so one may not be listening yet. */
const AWAIT_SERVICE_MS = 30 * SECOND_MS;

function refuseFaults(found: ConfigFault[]): void {
  const faults = found.map(
    ({ path, message }) => `${z.core.toDotPath(['config', ...path])}: ${message}`,
  );
  if (faults.length === 0) return;
  throw new ToolgateError('invalid_request', {
    why: `${faults.join('; ')}.`,
    next_step: 'Correct the configuration and apply it again.',
  });
}

async function askPart(
  context: ServiceContext,
  part: typeof applyPart.policy,
  caller: Caller,
  application: Application,
): Promise<number> {
  await context.models.confirm();
  const { changes } = await context.askPatiently(part, caller, application, AWAIT_SERVICE_MS);
  return changes;
}

async function apply(
  context: ServiceContext,
  sso: SsoSettings,
  application: Application,
): Promise<OutputOf<typeof applyConfig>> {
  const { config } = application;
  const caller: Caller = { kind: 'file', id: 'configuration', workspace: config.workspace.id };
  const ofAutomation = await context.askPatiently(
    checkAutomation,
    caller,
    application,
    AWAIT_SERVICE_MS,
  );
  refuseFaults([...checkConfig(config), ...faultsOfApps(config), ...ofAutomation]);
  const { policy, ...laterParts } = applyPart;

  async function applyOwnSections(change: Change): Promise<number> {
    await applyWorkspaceSections(change, config, context.settings.operatorKey);
    await sso.applyFile(change, config);
    return change.notes.length;
  }

  // A dry run first: this service or policy may refuse the file, and then neither may change.
  await rehearse(context.records, applyOwnSections);
  let changed = await askPart(context, policy, caller, application);
  changed += await context.records.change(caller, applyOwnSections);
  for (const part of Object.values(laterParts)) {
    changed += await askPart(context, part, caller, application);
  }

  // Secrets are shown only in the reply, so they are generated when nothing is left to fail.
  return changeWorkspace(context, caller, async (change, workspace) => {
    const issued = await issueMissingSecrets(change, config);
    const links = await inviteNewOwners(change, config, context.settings.publicUrl);
    const changes = changed + issued.length;
    if (changes > 0) {
      change.note(workspace, { action: 'config.applied', target: workspace, after: { changes } });
    }
    return { changes, issued, links: links.length > 0 ? links : undefined };
  });
}

export function serveConfig(context: ServiceContext, sso: SsoSettings): void {
  context.serve(applyConfig, (application) => apply(context, sso, application));
  context.serve(rehearsePart.workspace, async (proposal) => {
    const config = withoutSecrets(proposal.config);
    refuseFaults(checkConfig(config));
    const { changes } = await rehearse(context.records, (change) =>
      applyWorkspaceSections(change, config, undefined),
    );
    return { changes: changes.filter(({ kind }) => kind !== CREDENTIALS.name) };
  });
  serveExport(context);
}
