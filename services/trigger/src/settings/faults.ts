import { SigningSecret } from '@toolgate/contracts/approval';
import type { ConfigFault } from '@toolgate/contracts/config';
import { ToolgateError } from '@toolgate/contracts/errors';
import { stringifyExact } from '@toolgate/contracts/json';
import {
  TriggerConfig,
  WorkflowConfig,
  type TriggerSettings,
  type Workflow,
} from '@toolgate/contracts/trigger';
import { AGENTS } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { nextTime } from '../event/schedule';
import { compileFilter, planSteps } from '../workflow/plan';

const MAX_STEPS_BYTES = 64 * 1024;

function faultOf(check: () => void): string | undefined {
  try {
    check();
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

export function faultOfWorkflow({ steps }: Workflow): string | undefined {
  if (Buffer.byteLength(stringifyExact(steps)) > MAX_STEPS_BYTES) {
    return 'The steps are larger than 64 KiB. Pass long texts in the input.';
  }
  return faultOf(() => planSteps(steps));
}

export function faultOfTrigger(trigger: TriggerSettings): string | undefined {
  const { webhook, schedule, filter, workflow, deliver_to } = trigger;
  if (!webhook === !schedule) return 'Give either "webhook" or "schedule".';
  if (!workflow && !trigger.agent) return 'Give "agent", or a "workflow" whose agent it takes.';
  if (workflow && deliver_to) return 'Give "workflow" or "deliver_to", and not both.';
  if (webhook && webhook.secret === undefined) return 'The webhook needs its "secret".';
  if (webhook?.scheme === 'standard' && !SigningSecret.safeParse(webhook.secret).success) {
    return 'A Standard Webhooks secret is "whsec_" and 24 to 64 bytes in base64.';
  }
  if (schedule && faultOf(() => Intl.DateTimeFormat('en', { timeZone: schedule.time_zone }))) {
    return 'The time zone is unknown. Use a name such as Europe/Berlin.';
  }
  return faultOf(() => {
    if (filter !== undefined) compileFilter(filter);
    if (schedule && !nextTime(schedule, Date.now())) throw new Error('The schedule never fires.');
  });
}

/** What a configuration's schema cannot see. Entries that do not fit it are left to it. */
export function faultsOfAutomation(config: {
  workflows?: unknown[];
  triggers?: unknown[];
}): ConfigFault[] {
  const at = (path: ConfigFault['path'], fault: string | undefined): ConfigFault[] =>
    fault === undefined ? [] : [{ path, message: fault.replace(/\.$/, '') }];
  return [
    ...(config.workflows ?? []).flatMap((entry, index) => {
      const { data } = WorkflowConfig.safeParse(entry);
      return at(['workflows', index], data && faultOfWorkflow(data));
    }),
    ...(config.triggers ?? []).flatMap((entry, index) => {
      const { data } = TriggerConfig.safeParse(entry);
      return at(['triggers', index], data && faultOfTrigger(data));
    }),
  ];
}

export function faultOfRunner(
  { models }: ServiceContext,
  workspace: string,
  { agent: id, on_behalf_of: person }: Pick<Workflow, 'agent' | 'on_behalf_of'>,
): string | undefined {
  const agent = models.get(AGENTS, workspace, id);
  if (agent === undefined) return `There is no agent "${id}".`;
  if (person !== undefined && !agent.acts_for.includes(person)) {
    return `The agent "${id}" does not act for "${person}".`;
  }
  return person === undefined && agent.acts_for.length > 1
    ? `The agent "${id}" acts for several people. Name one in "on_behalf_of".`
    : undefined;
}

export function refuseFault(why: string | undefined): void {
  if (why !== undefined) throw new ToolgateError('invalid_request', { why });
}
