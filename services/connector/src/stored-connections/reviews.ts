import {
  acceptTool,
  acceptTools,
  isHeld,
  reviewTool,
  toolId,
  TOOLS,
  type ConnectionView,
} from '@toolgate/contracts/connector';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { parseExact, type JsonObject } from '@toolgate/contracts/json';
import type { Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { describeChanges } from '../tool/difference';
import { accepted } from '../tool/tool-list';
import { freshView } from './view';

interface Review {
  upstream_name: string;
  fingerprint: string;
}

export function serveReviews(context: ServiceContext): void {
  const { models, records, serve } = context;

  async function accept(
    caller: Caller,
    connection: string,
    reviews: Review[],
  ): Promise<ConnectionView> {
    const { workspace } = caller;
    await records.change(caller, async (change) => {
      const tools = await change.list(TOOLS, workspace, toolId(connection, ''));
      for (const { upstream_name, fingerprint } of reviews) {
        const id = toolId(connection, upstream_name);
        const tool = found(tools.get(id), `tool "${id}"`);
        if (tool.fingerprint !== fingerprint) {
          throw new ToolgateError('conflict', {
            why: `That fingerprint is not the one of ${id} as its server describes it now.`,
            next_step: 'Review the tool again, and accept its present fingerprint.',
          });
        }
        await change.set(TOOLS, { workspace, id }, accepted(tool), {
          action: 'tool.accepted',
          before: { fingerprint: tool.accepted_fingerprint },
          after: { fingerprint },
        });
      }
    });
    return freshView(context, caller, connection);
  }

  serve(acceptTool, ({ id, ...review }, caller) => accept(caller, id, [review]));
  serve(acceptTools, ({ id, tools }, caller) => accept(caller, id, tools));

  serve(reviewTool, ({ id: connection, upstream_name }, { workspace }) => {
    const id = toolId(connection, upstream_name);
    const tool = found(models.get(TOOLS, workspace, id), `tool "${id}"`);
    const definition = parseExact(tool.definition_json) as JsonObject;
    const beforeJson = tool.accepted_definition_json;
    const before = beforeJson === undefined ? undefined : (parseExact(beforeJson) as JsonObject);
    const held = isHeld(tool);
    const changes = held ? describeChanges(before, definition) : [];
    return { upstream_name, held, fingerprint: tool.fingerprint, definition, changes };
  });
}
