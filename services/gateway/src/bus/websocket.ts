import type { IncomingMessage, Server } from 'node:http';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import type { CredentialHandles } from './credential-handles';

const PATH = /^\/v1\/bus\/socket\/(\w+)$/;

/** No cookie goes on to NATS, and no offer of compression. */
const HANDSHAKE = /^(host|upgrade|connection|sec-websocket-(key|version))$/;

export function webSocketUrl(publicUrl: string, handle: string): string {
  return `${publicUrl.replace(/^http/, 'ws')}/v1/bus/socket/${handle}`;
}

function headOf(request: IncomingMessage, path: string, keeps: (name: string) => boolean): Buffer {
  const lines = Object.entries(request.headersDistinct)
    .filter(([name]) => keeps(name))
    .flatMap(([name, values = []]) => values.map((value) => `${name}: ${value}\r\n`));
  return Buffer.from(`${request.method} ${path} HTTP/1.1\r\n${lines.join('')}\r\n`, 'latin1');
}

/** `pipeline` would keep 12 kB more for each client. */
function joinBothWays(client: Duplex, nats: Duplex): void {
  client.on('close', () => nats.destroy());
  nats.on('error', () => client.destroy());
  // The client still gets what NATS said last, such as why it hung up.
  nats.on('close', () => client.end(() => client.destroy()));
  client.pipe(nats).pipe(client);
}

/**
 * Lets browsers reach NATS's WebSocket listener through the gateway's port. NATS checks their
 * credentials; the handle in the path only keeps strangers from talking to it at all.
 */
export class WebSocketRelay {
  private readonly sockets = new Set<Duplex>();
  private readonly target: { host: string; port: number };

  constructor(
    server: Server,
    listenerUrl: string,
    private readonly handles: CredentialHandles,
  ) {
    const { hostname, port } = new URL(listenerUrl);
    this.target = { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || 80) };
    server.on('upgrade', (request, socket, rest) => {
      const { url = '/' } = request;
      const handle = PATH.exec(url)?.[1];
      if (handle !== undefined) return void this.relay(handle, request, socket, rest);
      // Some HTTP clients offer an upgrade with every request, which is then served without one.
      socket.unshift(Buffer.concat([headOf(request, url, (name) => name !== 'upgrade'), rest]));
      server.emit('connection', socket);
    });
  }

  close(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  private async relay(
    handle: string,
    request: IncomingMessage,
    socket: Duplex,
    rest: Buffer,
  ): Promise<void> {
    this.sockets.add(socket);
    socket.on('error', () => socket.destroy()).on('close', () => this.sockets.delete(socket));
    try {
      await this.handles.identify(handle);
    } catch {
      socket.end('HTTP/1.1 401 Unauthorized\r\nConnection: close\r\n\r\n', () => socket.destroy());
      return;
    }
    if (socket.destroyed) return;
    const nats = connect({ ...this.target, noDelay: true });
    nats.write(Buffer.concat([headOf(request, '/', (name) => HANDSHAKE.test(name)), rest]));
    joinBothWays(socket, nats);
  }
}
