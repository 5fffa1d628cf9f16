import { ToolgateError } from '@toolgate/contracts/errors';
import { checkDocumentAccess, type ConnectionPolicy } from '@toolgate/contracts/policy';
import { isNamedIn, type Caller } from '@toolgate/contracts/primitives';
import { AGENTS } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import type { Rulebook } from '../rulebook/rulebook';

type Scope = Pick<ConnectionPolicy, 'agents' | 'people'>;

/** The tool that gives an agent what the document routes give a person. */
const READ_TOOL = 'read';

/** A member may read a document through the API only if agents that act for them could read it. */
export function serveDocumentAccess({ models, serve }: ServiceContext, rulebook: Rulebook): void {
  function admits({ agents, people }: Scope, member: Caller): boolean {
    if (people !== undefined) return isNamedIn(people, member);
    const actsForMember = (id: string): boolean =>
      models.get(AGENTS, member.workspace, id)?.acts_for.includes(member.id) ?? false;
    return agents === undefined || agents.some(actsForMember);
  }

  serve(checkDocumentAccess, ({ id }, caller) => {
    const rules = rulebook.of(caller.workspace);
    const scopes = [rules.policyOf(id), rules.toolNamed(`${id}__${READ_TOOL}`)?.setting ?? {}];
    if (scopes.every((scope) => admits(scope, caller))) return {};
    throw new ToolgateError('forbidden', {
      why: `The access list of "${id}" leaves you out.`,
      next_step: 'Ask an owner or admin to add you to its people.',
    });
  });
}
