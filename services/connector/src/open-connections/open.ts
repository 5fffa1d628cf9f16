import { parseExact, stringifyExact } from '@toolgate/contracts/json';
import {
  HttpClient,
  messageOf,
  reworded,
  type Adapter,
  type AdapterContext,
  type Credentials,
  type Upstream,
} from '../adapter';
import type { ToolDefinition } from '../tool/definition';

export interface Opened extends Upstream {
  /** As its adapter returned it. */
  bare: Upstream;
}

function scrubbed(error: unknown, credentials: Credentials): Error {
  return reworded(error, credentials.removerFor(undefined).fromText(messageOf(error)));
}

/** Whatever the server echoes of its own credentials is taken out before anything else sees it. */
function withoutSecrets(bare: Upstream, credentials: Credentials): Omit<Opened, 'close'> {
  return {
    bare,
    keepsState: bare.keepsState,
    classify: (definition) => bare.classify?.(definition),
    async listTools() {
      const tools = await bare.listTools().catch((error: unknown) => {
        throw scrubbed(error, credentials);
      });
      const { fromJson, isEmpty } = credentials.removerFor(undefined);
      return isEmpty ? tools : (parseExact(fromJson(stringifyExact(tools))) as ToolDefinition[]);
    },
    reserve: bare.reserve?.bind(bare),
    async call(call) {
      const answer = await (call.reservation ?? bare).call(call);
      const { fromJson, fromText, isEmpty } = credentials.removerFor(call.account);
      if (isEmpty) return answer;
      return answer.kind === 'result'
        ? { ...answer, resultJson: fromJson(answer.resultJson) }
        : { ...answer, detail: fromText(answer.detail) };
    },
  };
}

export async function openUpstream(
  adapter: Adapter<unknown>,
  fields: unknown,
  opening: Omit<AdapterContext, 'http'>,
): Promise<Opened> {
  const { credentials, isFromFile } = opening;
  const clients: HttpClient[] = [];
  const closeClients = (): Promise<unknown> => Promise.all(clients.map((each) => each.close()));
  const http: AdapterContext['http'] = (options) => {
    const client = new HttpClient(options, { publicOnly: !isFromFile }, credentials);
    clients.push(client);
    return client;
  };

  try {
    const bare = await adapter.open(fields, { ...opening, http });
    const close = async (): Promise<void> => {
      await bare.close();
      await closeClients();
    };
    return { ...withoutSecrets(bare, credentials), close };
  } catch (error) {
    await closeClients();
    throw scrubbed(error, credentials);
  }
}
