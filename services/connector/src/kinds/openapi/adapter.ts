import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { documentForm, type OpenApiSetup } from '@toolgate/contracts/connector';
import { parseExact, type JsonObject } from '@toolgate/contracts/json';
import {
  answerWithin,
  secretsAmong,
  type Adapter,
  type AdapterContext,
  type HttpClient,
  type ToolDefinition,
  type Upstream,
} from '../../adapter';
import { classifyOperation, planOf } from './plan';
import { toRequest } from './request';
import { toAnswer } from './result';
import { documentReader, documentUrl } from './source';
import { importTools } from './tools';

const MAX_FAULTS_LOGGED = 50;

function hostOf(setup: OpenApiSetup): string {
  const url = setup.base_url === undefined ? documentUrl(setup) : new URL(setup.base_url);
  if (url) return url.host;
  return documentForm(setup.document) === 'file' ? basename(setup.document as string) : 'OpenAPI';
}

/** Reads the document each time, and imports it only if it has changed. */
function toolLister(setup: OpenApiSetup, context: AdapterContext): Upstream['listTools'] {
  const read = documentReader(setup, context);
  let last: { digest: string; tools: ToolDefinition[] } | undefined;
  return async () => {
    const bytes = await read();
    const digest = createHash('sha256').update(bytes).digest('hex');
    if (last?.digest === digest) return last.tools;
    const { parseDocument } = await import('./parse');
    const { tools, leftOut } = await importTools(parseDocument(bytes), setup);
    for (const fault of leftOut.slice(0, MAX_FAULTS_LOGGED)) {
      context.log.warn({ ...fault, of: leftOut.length }, 'An OpenAPI operation is left out');
    }
    last = { digest, tools };
    return tools;
  };
}

function open(setup: OpenApiSetup, context: AdapterContext): Upstream {
  context.credentials.willFill(Object.values(setup.headers));
  const clients = new Map<string, HttpClient>();
  function clientFor(url: string): HttpClient {
    const client = clients.get(url) ?? context.http({ url, headers: setup.headers });
    clients.set(url, client);
    return client;
  }

  return {
    listTools: toolLister(setup, context),
    classify: classifyOperation,
    call: (call) =>
      answerWithin(call, async (scope) => {
        const plan = planOf(call.definition);
        const base = plan.server ?? (setup.base_url as string);
        const args = parseExact(call.argumentsJson.toString()) as JsonObject;
        const request = await toRequest(plan, args, base);
        const reply = await clientFor(base).send(request, scope);
        return toAnswer(reply, `openapi:${encodeURIComponent(call.definition.name)}`);
      }),
    close: () => Promise.resolve(),
  };
}

export const openApiAdapter: Adapter<OpenApiSetup> = {
  describe: (setup) => ({ worker_group: 'shared', host: hostOf(setup) }),
  urls: (setup) => [setup.base_url, documentUrl(setup)?.href].flatMap((url) => url ?? []),
  secrets: (setup) =>
    secretsAmong([
      ...Object.entries(setup.headers),
      ['document', documentUrl(setup)?.href ?? ''],
      ['base_url', setup.base_url ?? ''],
    ]),
  open: (setup, context) => Promise.resolve(open(setup, context)),
};
