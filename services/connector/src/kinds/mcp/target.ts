import type { HttpTarget } from '../../adapter';
import type { Invocation } from './command/invocation';

export interface StdioTarget extends Invocation {
  /** The program that confines it, and what that is told. */
  sandbox?: { program: string; options: string[]; hasNamespaces: boolean };
}

export type McpTarget = (StdioTarget | HttpTarget) & {
  /** Takes the connection's secrets out of every detail, error message and log line. */
  hide: (text: string) => string;
  /** Aborts the opening. It has no effect on a link that is open. */
  signal: AbortSignal;
  /** Bounds the opening, and later each listing of tools and each renewal of a session. */
  connectTimeoutMs: number;
};
