import { ToolgateError } from '@toolgate/contracts/errors';
import { foreseeTools } from '@toolgate/contracts/policy';
import type { Caller } from '@toolgate/contracts/primitives';
import type { Review, Workflow } from '@toolgate/contracts/trigger';
import type { Sealer, ServiceContext } from '@toolgate/service';
import { Editor, openSecrets } from './editor';
import { personOf, workflowView, type StoredWorkflow, type TriggerSecrets } from './records';

export function assertReviewed(given: string, present: string): void {
  if (given === present) return;
  throw new ToolgateError('conflict', {
    why: 'That is not the present version: it was edited after the review.',
    next_step: 'Review it again, and give that review’s version.',
  });
}

/** A workspace's workflows and triggers. */
export class Settings {
  constructor(
    private readonly context: ServiceContext,
    readonly sealer: Sealer,
  ) {}

  edit<Result>(caller: Caller, work: (editor: Editor) => Promise<Result>): Promise<Result> {
    return this.context.records.change(caller, (change) =>
      work(new Editor(change, caller, this.sealer)),
    );
  }

  secretsOf(workspace: string, id: string): Promise<TriggerSecrets> {
    return openSecrets(this.context.records, this.sealer, { workspace, id });
  }

  /** What an agent could do with a workflow's tools or, without one, with all of its own. */
  async review(
    caller: Caller,
    runner: Pick<Workflow, 'agent' | 'on_behalf_of'>,
    stored: StoredWorkflow | undefined,
  ): Promise<Omit<Review, 'version'>> {
    const { agent } = runner;
    const person = personOf(this.context, caller.workspace, runner);
    const workflow = stored && workflowView(stored);
    const named = workflow && [...new Set(workflow.steps.map(({ tool }) => tool))];
    const tools = await this.context.ask(foreseeTools, caller, { agent, person, tools: named });
    return { agent, person, workflow, tools };
  }
}
