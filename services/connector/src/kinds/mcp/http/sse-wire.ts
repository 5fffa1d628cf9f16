import {
  Endpoint,
  failureOfConnection,
  lost,
  type Failure,
  type HttpTarget,
} from '../../../adapter';
import { HandshakeError } from '../handshake';
import type { Outgoing, Wire, WireListener } from '../wire';
import { errorBody, isSuccess } from './bodies';
import { acknowledgement } from './reply-reader';
import { openServerStream } from './server-stream';

const STREAM_ENDED = 'The server closed its stream of answers.';

/** The HTTP+SSE transport of 2024: one stream for all answers, which names a path to post to. */
export class SseWire implements Wire {
  readonly hasSession = true;
  private readonly endpoint: Endpoint;
  private readonly postHeaders: Record<string, string> = { 'content-type': 'application/json' };
  private postPath: string | undefined;

  constructor(
    target: HttpTarget,
    private readonly listener: WireListener,
  ) {
    this.endpoint = new Endpoint(target);
  }

  async start(): Promise<void> {
    let announce: (address: string) => void;
    const announced = new Promise<string>((resolve) => (announce = resolve));
    const opened = await openServerStream(this.endpoint, {}, this.listener, (address) =>
      announce(address),
    );
    if (!('closed' in opened)) throw new HandshakeError(opened, undefined);

    const closed = opened.closed.then(() => this.listener.broken(STREAM_ENDED));
    const address = await Promise.race([announced, closed]);
    if (address === undefined) throw new HandshakeError(lost(STREAM_ENDED), undefined);
    this.postPath = this.endpoint.pathTo(address);
    if (this.postPath === undefined) {
      throw new Error(
        'The server asks for requests to go to another origin, which is not allowed.',
      );
    }
  }

  setProtocolVersion(version: string): void {
    this.postHeaders['mcp-protocol-version'] = version;
  }

  send(message: Outgoing): void {
    const { endpoint, listener, postPath: path, postHeaders: headers } = this;
    const refused = (failure: Failure): void => {
      message.withdraw?.();
      listener.failed(message, failure);
      // The session is the stream, so only a new link can replace it.
      if (failure.kind === 'rejected' && failure.httpStatus === 404) {
        listener.unreachable('The server ended its session.');
      }
    };
    message.withdraw = endpoint.exchange(
      { method: 'POST', path, headers, body: message.draft.json, message },
      {
        started: (status, responseHeaders) =>
          isSuccess(status)
            ? acknowledgement({ message, listener })
            : errorBody(status, responseHeaders, refused),
        failed: (error, connected) => {
          const failure = failureOfConnection(endpoint.url, error, connected);
          listener.failed(message, failure);
          if (!connected) listener.unreachable(failure.detail);
        },
      },
    );
  }

  close(): Promise<void> {
    return this.endpoint.close();
  }
}
