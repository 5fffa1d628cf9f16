import type { HttpTarget } from '../../adapter';
import type { Invocation } from './command/invocation';

export interface StdioTarget extends Invocation {
  /** The program that confines it, and what that is told. */
  sandbox?: { program: string; options: string[]; hasNamespaces: boolean };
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
