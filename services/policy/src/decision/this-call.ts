import type { Target } from '@toolgate/contracts/calls';
import type { Tool } from '@toolgate/contracts/connector';
import type { JsonObject } from '@toolgate/contracts/json';
import { descriptionOf, perRecord } from '@toolgate/service';
import { fieldPath } from '../arguments/field-path';
import { findSavingArguments, isGiven, type SavingArgument } from '../arguments/saving';
import type { GovernedTool } from '../rulebook/governed-tool';
import type { KnownSituation } from './situation';

const NONE: SavingArgument[] = [];

const foundIn = perRecord((tool: Tool) => {
  const { input_schema, description } = descriptionOf(tool);
  return findSavingArguments(input_schema, description);
});

/** Only for reads, since any other tool's calls are changes already. */
function savingArgumentsOf({ tool, permission }: GovernedTool): SavingArgument[] {
  return permission === 'read' ? foundIn(tool) : NONE;
}

/** The arguments that make a call of this read a change, if it has any. */
export function savesWith(tool: GovernedTool): string[] | undefined {
  const names = savingArgumentsOf(tool).map(({ path }) => fieldPath(path));
  return names.length > 0 ? [...new Set(names)] : undefined;
}

function asSaving(situation: KnownSituation): KnownSituation {
  const permission = 'write';
  const target: Target = { ...situation.tool.target, permission };
  const whyTreated = 'A call that tells this tool to save a file is a change.';
  return { ...situation, tool: { ...situation.tool, permission, target }, whyTreated };
}

/**
 * The situation with this call's own permission in its tool and target. Everything after
 * the access checks works from it, and so does whoever acts on the decision.
 */
export function forThisCall(situation: KnownSituation, args: JsonObject): KnownSituation {
  const saves = savingArgumentsOf(situation.tool).some((argument) => isGiven(argument, args));
  return saves ? asSaving(situation) : situation;
}

/** What `forThisCall` gives for some arguments, if it ever differs. For telling ahead of a call. */
export function forSomeCalls(situation: KnownSituation): KnownSituation | undefined {
  return savingArgumentsOf(situation.tool).length > 0 ? asSaving(situation) : undefined;
}
