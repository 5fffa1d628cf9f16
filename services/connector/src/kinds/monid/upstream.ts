import {
  endpointsInUse,
  MONID,
  paidEndpointOf,
  type PaidEndpoint,
} from '@toolgate/contracts/billing';
import { ToolgateError } from '@toolgate/contracts/errors';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { cutIntoBatches } from '@toolgate/durable/chunks';
import {
  answerWithin,
  CallFailure,
  HttpClient,
  rejected,
  type AdapterContext,
  type Classification,
  type MonidSetup,
  type OpenConnections,
  type ToolDefinition,
  type Upstream,
  type UpstreamAnswer,
  type UpstreamCall,
} from '../../adapter';
import { MonidApi } from './api';
import { addressIn, definitionOf, isSameEndpoint } from './definition';

const INSPECTIONS_AT_ONCE = 8;
const TRY_AGAIN_MS = 10 * SECOND_MS;

export function isUnknownToMonid(error: unknown): boolean {
  const failure = error instanceof CallFailure ? error.failure : undefined;
  return failure?.kind === 'rejected' && failure.httpStatus === 404;
}

/** Its tools are the endpoints in use. A call's result is Monid's run, for `PaidRuns` to follow. */
export class MonidUpstream implements Upstream {
  readonly api: MonidApi;
  private known = new Map<string, ToolDefinition>();
  private retry?: NodeJS.Timeout;

  constructor(
    private readonly setup: MonidSetup,
    private readonly context: AdapterContext,
  ) {
    const headers = { authorization: `Bearer ${setup.api_key}` };
    this.api = new MonidApi(context.http({ url: setup.base_url, headers }));
  }

  /** An endpoint that cannot be read for the moment stays as it was, and takes no other down. */
  async listTools(): Promise<ToolDefinition[]> {
    const { models, place, events } = this.context;
    const endpoints = endpointsInUse(models, place.workspace);
    if (endpoints.length === 0) await this.api.checkKey();

    const faults: unknown[] = [];
    const definitions: ToolDefinition[] = [];
    let inspected = 0;
    for (const some of cutIntoBatches(endpoints, INSPECTIONS_AT_ONCE)) {
      const described = await Promise.all(some.map((each) => this.describe(each, faults)));
      inspected += some.length;
      if (faults.length === inspected) throw faults[0];
      definitions.push(...described.filter((definition) => definition !== undefined));
    }
    clearTimeout(this.retry);
    if (faults.length > 0) this.retry = setTimeout(() => events.toolsChanged(), TRY_AGAIN_MS);
    this.known = new Map(definitions.map((definition) => [definition.name, definition]));
    return definitions;
  }

  classify(): Classification {
    return { permission: 'spending', risks: [] };
  }

  call(call: UpstreamCall): Promise<UpstreamAnswer> {
    return answerWithin(call, async (scope) => {
      const address = addressIn(call.definition);
      const priced = paidEndpointOf(this.context.models, call.workspace, call.definition.name);
      if (!isSameEndpoint(address, priced)) throw rejected('The tool was given another endpoint.');
      const resultJson = await this.api.startRun(address, call.argumentsJson.toString(), scope);
      return { kind: 'result', resultJson, isError: false };
    });
  }

  /**
   * Fetches a linked output, without the key. Only the host that the configuration file names may
   * be private.
   */
  async download(url: string, maxBytes: number): Promise<Buffer> {
    const isOwnHost = new URL(url).hostname === new URL(this.setup.base_url).hostname;
    const http = new HttpClient({ url }, { publicOnly: !(isOwnHost && this.context.isFromFile) });
    const reply = await http.request({ maxBytes }).finally(() => http.close());
    return reply.body;
  }

  async close(): Promise<void> {
    clearTimeout(this.retry);
  }

  private async describe(
    endpoint: PaidEndpoint,
    faults: unknown[],
  ): Promise<ToolDefinition | undefined> {
    try {
      return definitionOf(endpoint, await this.api.inspect(endpoint));
    } catch (error) {
      if (isUnknownToMonid(error)) return undefined;
      faults.push(error);
      return this.known.get(endpoint.id);
    }
  }
}

export async function reachMonid(
  connections: OpenConnections,
  workspace: string,
): Promise<MonidUpstream> {
  const link = connections.linkTo({ workspace, id: MONID });
  if (link?.upstream === undefined) await link?.tried();
  const upstream = link?.upstream?.bare;
  if (upstream instanceof MonidUpstream) return upstream;
  const why = link ? 'Monid cannot be reached.' : 'Monid is not connected.';
  throw new ToolgateError('connection_down', { why });
}
