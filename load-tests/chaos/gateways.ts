/** Longer than a gateway holds a call. */
const REPLY_TIMEOUT_MS = 45_000;

/** Who asks, and at which gateway. */
export interface Asker {
  gateway: number;
  secret: string;
}

interface Request {
  method?: string;
  body?: object;
  headers?: Record<string, string>;
}

/** Plain HTTP to any of the gateways, which are numbered round and round. */
export class Gateways {
  constructor(private readonly urls: string[]) {}

  urlOf(gateway: number): string {
    return this.urls[gateway % this.urls.length] as string;
  }

  /** Gives nothing if no whole reply came. */
  async send(
    { gateway, secret }: Asker,
    path: string,
    { body, method = body ? 'POST' : 'GET', headers }: Request = {},
  ): Promise<{ httpStatus: number; text: string } | undefined> {
    try {
      const response = await fetch(`${this.urlOf(gateway)}${path}`, {
        method,
        headers: {
          authorization: `Bearer ${secret}`,
          'content-type': 'application/json',
          ...headers,
        },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(REPLY_TIMEOUT_MS),
      });
      return { httpStatus: response.status, text: await response.text() };
    } catch {
      return undefined;
    }
  }
}
