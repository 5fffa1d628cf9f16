import { failureOfConnection, type Endpoint, type Failure } from '../../../adapter';
import type { Subscription, WireListener } from '../wire';
import { carriesMessage, errorBody, EVENT_STREAM, eventStream, isEventStream } from './bodies';

export interface ServerStream extends Subscription {
  hangUp(): void;
}

/** Opens the stream of events that a server offers at its own address. */
export function openServerStream(
  endpoint: Endpoint,
  headers: Record<string, string>,
  listener: WireListener,
  onPostAddress?: (address: string) => void,
): Promise<ServerStream | Failure> {
  return new Promise((resolve) => {
    let markClosed: () => void;
    const closed = new Promise<void>((resolveClosed) => (markClosed = resolveClosed));
    const hangUp = (): void => {
      endExchange();
      markClosed();
    };
    const endExchange = endpoint.exchange(
      { method: 'GET', headers: { ...headers, accept: EVENT_STREAM } },
      {
        started(status, responseHeaders) {
          if (!isEventStream(status, responseHeaders)) {
            return errorBody(status, responseHeaders, (failure) => {
              hangUp();
              resolve(failure);
            });
          }
          resolve({ closed, hangUp });
          return eventStream({
            event(event) {
              if (carriesMessage(event)) listener.received(event.data);
              else if (event.event === 'endpoint') onPostAddress?.(event.data);
            },
            oversized: (edges) => listener.oversized(edges),
            end: hangUp,
          });
        },
        failed: (error, connected) => resolve(failureOfConnection(endpoint.url, error, connected)),
      },
    );
  });
}
