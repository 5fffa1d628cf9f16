import { newId, randomHex } from '@toolgate/bus';
import { toolId, TOOLS, type Connection } from '@toolgate/contracts/connector';
import { parseExact, stringifyExact } from '@toolgate/contracts/json';
import { clearLookUp } from '@toolgate/contracts/policy';
import type { Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import type { Link } from '../open-connections/link';
import type { ToolDefinition } from '../tool/definition';
import { objectsIn } from './amount/objects';
import type { LookUp } from './amount/statement';

export interface LookUpScope {
  link: Link;
  connection: Connection;
  caller: Caller;
  /** Whom it reads for, and whose sign-in it uses. */
  person?: string;
  account?: string;
  deadline: number;
}

/** Toolgate's own reads. Policy decides each, and stores its decision, before it leaves. */
export function lookUpWith({ ask, models }: ServiceContext, scope: LookUpScope): LookUp {
  const { link, connection, caller, person, account, deadline } = scope;
  const { workspace } = caller;
  const isInTime = (): boolean => Date.now() < deadline;

  return async (name, args) => {
    const tool = models.get(TOOLS, workspace, toolId(connection.id, name));
    if (!tool || !link.upstream || !isInTime()) return [];
    if (link.retryAfter.msLeft(account, Date.now()) > 0) return [];

    const cleared = await ask(clearLookUp, caller, { tool: tool.name, arguments: args, person });
    const { upstream } = link;
    if (cleared.fingerprint !== tool.fingerprint || !upstream || !isInTime()) return [];
    const answer = await link.call(upstream, {
      id: newId('lookup'),
      workspace,
      account,
      definition: parseExact(tool.definition_json) as ToolDefinition,
      argumentsJson: stringifyExact(args),
      traceparent: `00-${randomHex(32)}-${randomHex(16)}-00`,
      timeoutMs: Math.max(1, deadline - Date.now()),
    });
    if (answer.kind !== 'result' || answer.isError) return [];
    return objectsIn(answer.resultJson);
  };
}
