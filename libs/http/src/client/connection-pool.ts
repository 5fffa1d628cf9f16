import { buildConnector, Client, type Dispatcher } from 'undici';

/**
 * As many connections to one origin as there are requests under way. Each session has a pool, and
 * undici's own takes 16 kB before its first request and keeps a client for every connection that
 * it ever needed at once. This one holds only those that are open.
 */
export class ConnectionPool {
  private readonly clients = new Set<Client>();
  /** The last to come free is used first, so that those which a burst opened time out. */
  private free: Client[] = [];
  private isClosed = false;

  constructor(
    private readonly origin: string,
    private readonly connect: buildConnector.connector = buildConnector({}),
  ) {}

  dispatch(request: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): void {
    const client = this.free.pop() ?? this.newClient();
    client.dispatch(request, handler);
    // A request that undici turns down at once is followed by no event.
    this.dropIfUnused(client);
  }

  /** Fails the requests under way, and any that come later. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.clients].map((client) => client.destroy()));
  }

  private newClient(): Client {
    // Callers have their own time limits, and a stream may be silent for as long as it likes.
    const options = { connect: this.connect, headersTimeout: 0, bodyTimeout: 0 };
    const client = new Client(this.origin, options);
    this.clients.add(client);
    if (this.isClosed) void client.destroy();
    client.on('drain', () => {
      if (client.stats.connected) this.free.push(client);
      else this.dropIfUnused(client);
    });
    client.on('disconnect', () => this.dropIfUnused(client));
    return client;
  }

  private dropIfUnused(client: Client): void {
    if (client.stats.size > 0) return;
    this.clients.delete(client);
    this.free = this.free.filter((other) => other !== client);
    void client.destroy();
  }
}
