import type { Resolver } from '@toolgate/http';
import type { Invocation } from '../../command/invocation';

export interface StdioTarget extends Invocation {
  /** The program that confines it, and what that is told. */
  sandbox?: { program: string; options: string[]; hasNamespaces: boolean };
}

export interface HttpTarget {
  url: string;
  headers: Record<string, string>;
  /** Connects only if the host resolves to public addresses alone. */
  publicOnly?: boolean;
  resolve?: Resolver;
  /** Not even one within the origin is followed. */
  noRedirects?: boolean;
  /** Asked for as each request leaves, for credentials that may change. */
  lateHeaders?: () => Promise<Record<string, string>>;
  /** Told the headers of each request that the server answers with 401. */
  unauthorized?: (headers: Record<string, string>) => void;
}

export type McpTarget = (StdioTarget | HttpTarget) & {
  /** Values to keep out of every detail, error message and log line. */
  secrets: string[];
  /** The same for secrets that may change. */
  hide?: (text: string) => string;
  /** Aborts the opening. It has no effect on a link that is open. */
  signal: AbortSignal;
  /** Bounds the opening, and later each listing of tools and each renewal of a session. */
  connectTimeoutMs: number;
};
