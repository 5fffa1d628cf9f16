import { createServer, type RequestListener } from 'node:http';
import { listenOnLoopback } from '@toolgate/testing';

/** Serves on a free loopback port for as long as this process lasts, and gives the origin. */
export function serveOnLoopback(listener: RequestListener): Promise<string> {
  return listenOnLoopback(createServer({ keepAliveTimeout: 120_000 }, listener).unref());
}
