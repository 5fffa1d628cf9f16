import { isJsonObject, type JsonObject } from '@toolgate/contracts/json';

export type Reply = [status: number, body: unknown];

export interface RunScript {
  status?: 'RUNNING' | 'COMPLETED' | 'FAILED' | 'BLOCKED' | 'STOPPED' | 'TIMED_OUT';
  providerStatus?: number;
  output?: unknown;
  /** Without it, the run states no charge. */
  micros?: number;
  /** The output comes as a link to a file. */
  isLinked?: boolean;
}

export interface StandInEndpoint {
  provider: string;
  endpoint: string;
  price: unknown;
  description?: string;
  categories?: string[];
  input?: JsonObject;
  /** It answers 202, and has to be polled. */
  isPolled?: boolean;
  run?: (input: JsonObject) => RunScript;
}

/** A test ends a polled run by changing it. */
export interface StandInRun extends RunScript {
  runId: string;
  of: StandInEndpoint;
  input: JsonObject;
  createdAt: string;
}

const MAX_CARDS_PER_PAGE = 50;
const MAX_LIMIT = 100;

export const monidError = (code: number, message: string): Reply => [code, { code, message }];

export const usd = (value: number): JsonObject => ({ value, currency: 'USD' });

function holdsOnly(value: unknown, keys: string[]): value is JsonObject {
  return isJsonObject(value) && Object.keys(value).every((key) => keys.includes(key));
}

function pageOf<Item>(all: Item[], query: URLSearchParams, most: number): [Item[], string | null] {
  const start = Number(query.get('cursor') ?? 0);
  const end = start + Math.min(Number(query.get('limit') ?? 20), most);
  return [all.slice(start, end), end < all.length ? String(end) : null];
}

function httpStatusOf({ status, providerStatus = 200 }: StandInRun): number {
  if (status === 'TIMED_OUT') return 408;
  return providerStatus === 402 ? 502 : providerStatus;
}

function headOf({ runId, of, status, createdAt }: StandInRun): JsonObject {
  return {
    runId,
    provider: of.provider,
    endpoint: of.endpoint,
    status,
    price: of.price,
    createdAt,
  };
}

function costOf({ status, micros }: StandInRun): JsonObject | null {
  return status === 'RUNNING' || micros === undefined ? null : usd(micros / 1e6);
}

function outcomeOf(run: StandInRun, origin: string): JsonObject {
  const { runId, status, providerStatus: httpStatus = 200 } = run;
  if (status === 'BLOCKED') {
    const controls = [{ controlId: 'c1', controlType: 'WORKSPACE_BUDGET', snapshot: {} }];
    return { reason: 'Budget exceeded', controls, providerResponse: {} };
  }
  if (status !== 'COMPLETED') return { providerResponse: {} };
  if (httpStatus >= 300) {
    return { output: null, providerResponse: { httpStatus, error: run.output } };
  }
  const link = { download_link: `${origin}/files/${runId}`, content_type: 'application/json' };
  return { output: run.isLinked ? { data: link } : run.output, providerResponse: { httpStatus } };
}

/** What Monid sells and what it has run. Like Monid, it runs a request as often as it gets it. */
export class Market {
  readonly runs: StandInRun[] = [];
  /** While set, Monid turns each run down with this status of its own. */
  runError?: number;

  constructor(readonly endpoints: StandInEndpoint[]) {}

  get chargedMicros(): number {
    return this.runs.reduce((sum, { micros = 0 }) => sum + micros, 0);
  }

  protected listCards(query: URLSearchParams): Reply {
    const [endpoints, cursor] = pageOf(this.endpoints, query, MAX_CARDS_PER_PAGE);
    const items = endpoints.map(({ provider, endpoint, price, description, categories }) => ({
      provider,
      providerDisplayName: provider,
      endpoint,
      displayName: endpoint.slice(1),
      displayDescription: description ?? '',
      price,
      tags: [],
      categories: categories ?? [],
    }));
    // Monid's total is one more than it can list.
    return [200, { items, cursor, total: this.endpoints.length + 1 }];
  }

  protected inspect(request: JsonObject): Reply {
    const found = this.find(request);
    if (!found) return monidError(404, 'Endpoint not found');
    const { provider, endpoint, price, description = '', categories = [], input = {} } = found;
    return [200, { provider, endpoint, description, tags: [], categories, price, input }];
  }

  protected run(request: JsonObject, origin: string): Reply {
    const { input = {} } = request;
    const isValid =
      holdsOnly(request, ['provider', 'endpoint', 'input']) &&
      holdsOnly(input, ['body', 'queryParams', 'pathParams']);
    if (!isValid) return monidError(400, 'Unrecognized key');
    const of = this.find(request);
    if (!of) return monidError(404, 'Endpoint not found');

    if (this.runError) return monidError(this.runError, 'The wallet cannot pay');

    const runId = `01J${String(this.runs.length).padStart(23, '0')}`;
    const createdAt = new Date().toISOString();
    const run: StandInRun = {
      runId,
      of,
      input,
      createdAt,
      status: 'COMPLETED',
      ...of.run?.(input),
    };
    this.runs.push(run);
    if (of.isPolled) return [202, headOf(run)];
    const reportedCost = { currency: 'USD', value: run.micros, unit: 'MICRO_DOLLAR' };
    const billing = run.micros === undefined ? undefined : { reportedCost };
    return [httpStatusOf(run), { ...headOf(run), ...outcomeOf(run, origin), billing }];
  }

  protected readRun(id: string, origin: string): Reply {
    const run = this.runs.find(({ runId }) => runId === id);
    if (!run) return monidError(404, 'Run not found');
    return [
      200,
      { ...headOf(run), ...outcomeOf(run, origin), input: run.input, cost: costOf(run) },
    ];
  }

  protected listRuns(query: URLSearchParams): Reply {
    if (Number(query.get('limit')) > MAX_LIMIT) return monidError(400, 'limit is at most 100');
    const [runs, cursor] = pageOf(this.runs.toReversed(), query, MAX_LIMIT);
    return [200, { items: runs.map((run) => ({ ...headOf(run), cost: costOf(run) })), cursor }];
  }

  protected readFile(id: string): Reply {
    const run = this.runs.find(({ runId }) => runId === id);
    return run ? [200, run.output] : monidError(404, 'No such file');
  }

  private find({ provider, endpoint }: JsonObject): StandInEndpoint | undefined {
    return this.endpoints.find((each) => each.provider === provider && each.endpoint === endpoint);
  }
}
