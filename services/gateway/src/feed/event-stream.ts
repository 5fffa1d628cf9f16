import type { ServerResponse } from 'node:http';
import { FEED_PATH } from '@toolgate/contracts/api';
import { parseInput, ToolgateError } from '@toolgate/contracts/errors';
import { FeedRequest } from '@toolgate/contracts/gateway';
import { ANY_AGENT, ANY_PERSON, type Route } from '@toolgate/contracts/operation';
import { SECOND_MS, type Caller } from '@toolgate/contracts/primitives';
import type { RequestHandler } from 'express';
import { assertMayUse, type Authenticator } from '../authenticator';
import type { Feeds } from './feeds';
import { MAX_BACKLOG_BYTES, type Sink } from './subscriber';

export const FEED_ROUTE: Route = {
  method: 'GET',
  path: FEED_PATH,
  access: [...ANY_PERSON, ...ANY_AGENT],
};

const STALL_MS = 30 * SECOND_MS;

export const STREAM_HEADERS = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store, no-transform',
  // Or nginx would hold events back.
  'x-accel-buffering': 'no',
};

/** Server-sent events. A reader that falls too far behind, or stalls, is cut off. */
export class EventStream implements Sink {
  private stall?: Promise<void>;

  constructor(private readonly response: ServerResponse) {}

  write(json: string, cursor?: string): void {
    const { response } = this;
    if (response.writableLength > MAX_BACKLOG_BYTES) response.destroy();
    if (response.destroyed) return;
    if (!response.headersSent) response.writeHead(200, STREAM_HEADERS);
    const id = cursor === undefined ? '' : `id: ${cursor}\n`;
    if (!response.write(`${id}data: ${json}\n\n`)) this.stall ??= this.waitForReader();
  }

  async drained(): Promise<void> {
    await this.stall;
    if (this.response.destroyed) throw new ToolgateError('unavailable');
  }

  close(): void {
    this.response.end();
  }

  private waitForReader(): Promise<void> {
    const { response } = this;
    return new Promise((resolve) => {
      const timer = setTimeout(() => response.destroy(), STALL_MS).unref();
      const resume = (): void => {
        clearTimeout(timer);
        response.off('drain', resume).off('close', resume);
        this.stall = undefined;
        resolve();
      };
      response.on('drain', resume).on('close', resume);
    });
  }
}

export function serveFeed(feeds: Feeds, authenticator: Authenticator): RequestHandler {
  return async (request, response) => {
    const identify = (): Promise<Caller> => authenticator.authenticate(request);
    const caller = await identify();
    assertMayUse(FEED_ROUTE, caller);
    const wishes = parseInput(FeedRequest, {
      cursor: request.headers['last-event-id'] ?? request.query.cursor,
      events: request.query.events,
    });
    if (response.destroyed) return;
    const subscriber = feeds.open({ caller, identify, ...wishes, sink: new EventStream(response) });
    response.on('close', () => subscriber.end());
  };
}
