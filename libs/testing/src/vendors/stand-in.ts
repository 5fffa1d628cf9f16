import { createServer } from 'node:http';
import express, { type Request, type Router } from 'express';
import { listenOnLoopback } from '../loopback';

export interface SeenRequest {
  method: string;
  /** With the query, as it was sent. */
  url: string;
  authorization?: string;
  body: unknown;
}

export interface ScriptedReply {
  status: number;
  headers?: Record<string, string>;
  body?: unknown;
}

export interface VendorStandIn {
  url: string;
  requests: SeenRequest[];
  /** Answers the next request whose address matches with this, in place of the vendor's rules. */
  answerOnce(address: RegExp, reply: ScriptedReply): void;
  stop(): Promise<void>;
}

export function queryOf(request: Request): URLSearchParams {
  return new URL(request.originalUrl, 'http://127.0.0.1').searchParams;
}

export function originOf(request: Request): string {
  return `http://${request.headers.host}`;
}

export function bearerOf(request: Request): string {
  return /^Bearer (.+)$/.exec(request.headers.authorization ?? '')?.[1] ?? '';
}

export function basic(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

/** Serves a vendor's routes on a loopback port, and keeps every request. */
export async function serveVendor(...routers: Router[]): Promise<VendorStandIn> {
  const requests: SeenRequest[] = [];
  const scripted = new Map<RegExp, ScriptedReply>();
  const app = express().use(express.json(), express.urlencoded());
  app.use((request, response, next) => {
    const { method, originalUrl: url, headers } = request;
    requests.push({ method, url, authorization: headers.authorization, body: request.body });
    const [address, reply] = [...scripted].find(([each]) => each.test(url)) ?? [];
    if (!address || !reply) return next();
    scripted.delete(address);
    response.status(reply.status).set(reply.headers).send(reply.body);
  });
  const server = createServer(app.use(routers));

  return {
    url: await listenOnLoopback(server),
    requests,
    answerOnce: (address, reply) => void scripted.set(address, reply),
    stop: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
