import type { Tool } from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import { stringifyExact } from '@toolgate/contracts/json';
import { assessAgent, vetExamples } from '@toolgate/contracts/policy';
import { DEPLOYMENT, type Caller } from '@toolgate/contracts/primitives';
import { AGENTS } from '@toolgate/contracts/workspace';
import { descriptionOf, perRecord, type ServiceContext } from '@toolgate/service';
import { LRUCache } from 'lru-cache';
import { findPersonalData } from '../arguments/personal-data';
import { compileArgumentCheck, type ArgumentCheck } from '../arguments/schema';
import { argumentCheckOf } from '../decision/call-checks';
import { readArguments } from '../decision/situation';
import { RULEBOOK_KINDS, type Rulebook } from '../rulebook/rulebook';
import { assess, type Assessment } from './assess';

const MAX_REMEMBERED_TOOLS = 1_000_000;
const LEAST_SIZE = 100;

const partialCheckOf = perRecord((tool: Tool): ArgumentCheck => {
  try {
    return compileArgumentCheck({ ...descriptionOf(tool).input_schema, required: [] });
  } catch {
    return argumentCheckOf(tool);
  }
});

/** Tells the guide what the decision would say, so that the guide needs no rules of its own. */
export function serveAgentAccess({ models, serve }: ServiceContext, rulebook: Rulebook): void {
  const revisions = new Map<string, number>();
  for (const kind of RULEBOOK_KINDS) {
    models.watch(kind, ({ workspace }) =>
      revisions.set(workspace, (revisions.get(workspace) ?? 0) + 1),
    );
  }
  const remembered = new LRUCache<string, Assessment & { revision: string }>({
    maxSize: MAX_REMEMBERED_TOOLS,
    sizeCalculation: ({ toolCount }) => toolCount + LEAST_SIZE,
  });

  function assessmentOf(id: string, viewer: Caller, now: number): Assessment {
    const { workspace } = viewer;
    const agent = found(models.get(AGENTS, workspace, id), `agent "${id}"`);
    const key = `${workspace} ${id} ${viewer.kind} ${viewer.id}`;
    const revision = `${revisions.get(workspace)} ${revisions.get(DEPLOYMENT)}`;
    const known = remembered.get(key);
    if (known?.revision === revision && now < known.validUntil) return known;
    const fresh = assess({ records: models, rules: rulebook.of(workspace), agent, viewer, now });
    remembered.set(key, { ...fresh, revision });
    return fresh;
  }

  serve(assessAgent, ({ id, known_digest }, viewer) => {
    const { digest, access } = assessmentOf(id, viewer, Date.now());
    const { sequence } = models;
    return digest === known_digest ? { digest, sequence } : { digest, sequence, access };
  });

  serve(vetExamples, ({ tool: name, examples, are_partial }, { workspace }) => {
    const { tool } = found(rulebook.of(workspace).toolNamed(name), `tool "${name}"`);
    const faultIn = are_partial ? partialCheckOf(tool) : argumentCheckOf(tool);
    const fit = examples.map((example) => {
      const { args, argumentsJson } = readArguments(stringifyExact(example));
      return faultIn(args) === undefined && findPersonalData(args, argumentsJson).length === 0;
    });
    return { fit };
  });
}
