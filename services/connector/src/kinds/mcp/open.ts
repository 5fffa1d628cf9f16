import type { Logger } from 'pino';
import {
  messageOf,
  reworded,
  type HttpTarget,
  type Upstream,
  type UpstreamEvents,
} from '../../adapter';
import { HandshakeError } from './handshake';
import { SseWire } from './http/sse-wire';
import { StreamableWire } from './http/streamable-wire';
import { McpLink } from './link';
import { createScrub } from './scrub';
import { StdioWire } from './stdio/stdio-wire';
import type { McpTarget } from './target';
import type { Wire, WireListener } from './wire';

const CALLED_OFF = 'Connecting was called off.';

/** How a server that has only the 2024 HTTP+SSE transport answers a POST to its address. */
const MAY_BE_SSE_STATUSES = new Set<unknown>([400, 404, 405]);

const FAILED_OUTRIGHT = new Set<unknown>([undefined, 'lost', 'errored']);

const SIGN_IN_STATUSES = new Set<unknown>([401, 403]);

type NewLink = (createWire: (listener: WireListener) => Wire) => McpLink;

/** Starts or reaches an MCP server. A rejection says why in words for an owner, without secrets. */
export async function openMcp(
  target: McpTarget,
  events: UpstreamEvents,
  log: Logger,
): Promise<Upstream> {
  const scrub = createScrub(target);
  const links: McpLink[] = [];
  let failed = false;

  const newLink: NewLink = (createWire) => {
    if (failed || target.signal.aborted) throw new Error(CALLED_OFF);
    const link = new McpLink(createWire, {
      events,
      log,
      scrub,
      timeoutMs: target.connectTimeoutMs,
    });
    links.push(link);
    return link;
  };

  let lastErrorLine = '';
  const onErrorLine = (line: string): void => {
    lastErrorLine = line;
    if (log.isLevelEnabled('debug')) log.debug({ text: scrub(line) }, 'Server stderr');
  };

  const open = async (): Promise<McpLink> => {
    const link = await ('url' in target
      ? greetOverHttp(target, newLink)
      : greetOverStdio(newLink((listener) => new StdioWire(target, listener, onErrorLine))));
    await link.handOver();
    return link;
  };

  try {
    return await withinLimits(open(), target, () => lastErrorLine);
  } catch (error) {
    failed = true;
    await Promise.all(links.map((link) => link.close()));
    throw reworded(error, scrub(messageOf(error)));
  }
}

function withinLimits(
  opening: Promise<McpLink>,
  { signal, connectTimeoutMs }: McpTarget,
  lastErrorLine: () => string,
): Promise<McpLink> {
  return new Promise((resolve, reject) => {
    const callOff = (): void => reject(new Error(CALLED_OFF));
    const timer = setTimeout(() => {
      const said = lastErrorLine() && ` It last said: ${lastErrorLine()}`;
      reject(new Error(`The server did not answer within ${connectTimeoutMs / 1000} s.${said}`));
    }, connectTimeoutMs);
    signal.addEventListener('abort', callOff);
    void opening.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      signal.removeEventListener('abort', callOff);
    });
  });
}

/**
 * `initialize` goes first: many older servers exit or fall silent at any other first message,
 * while one that has only the 2026 generation answers it with an error and carries on.
 */
async function greetOverStdio(link: McpLink): Promise<McpLink> {
  try {
    await link.greet('legacy');
  } catch (error) {
    if (!(error instanceof HandshakeError) || error.failure?.kind !== 'rejected') throw error;
    await link.greet('auto');
  }
  return link;
}

async function greetOverHttp(target: HttpTarget, newLink: NewLink): Promise<McpLink> {
  const streamable = newLink((listener) => new StreamableWire(target, listener));
  try {
    return await greetEitherGeneration(streamable);
  } catch (streamableError) {
    if (!hasStatus(streamableError, MAY_BE_SSE_STATUSES)) throw streamableError;
    await streamable.close();
    const sse = newLink((listener) => new SseWire(target, listener));
    await sse.start().catch((sseError: unknown) => {
      // Unless the GET got further than the POST, the first answer says more.
      const isNoSseServer = sseError instanceof HandshakeError;
      throw isNoSseServer && !hasStatus(sseError, SIGN_IN_STATUSES) ? streamableError : sseError;
    });
    await sse.greet('legacy');
    return sse;
  }
}

async function greetEitherGeneration(link: McpLink): Promise<McpLink> {
  try {
    await link.greet('auto');
  } catch (error) {
    // Some older servers fail or fall silent at a method that they do not know.
    if (!(error instanceof HandshakeError) || !FAILED_OUTRIGHT.has(error.failure?.kind)) {
      throw error;
    }
    await link.greet('legacy').catch((again: unknown) => {
      throw again instanceof HandshakeError && again.failure?.kind === 'not_sent' ? error : again;
    });
  }
  return link;
}

function hasStatus(error: unknown, statuses: Set<unknown>): boolean {
  return error instanceof HandshakeError && statuses.has(error.httpStatus);
}
