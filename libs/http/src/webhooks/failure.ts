import { ToolgateError } from '@toolgate/contracts/errors';

export interface SendOptions {
  /** The address came through the API, so it may lead to the public internet only. */
  isGuarded: boolean;
  signal: AbortSignal;
}

export interface Failure {
  /** Shown to admins and logged, so it holds neither the address nor the receiver's free text. */
  why: string;
  isPermanent?: boolean;
  /** The receiver asked for no message before then. */
  notBefore?: number;
}

/** What to say of an error that was thrown while sending. */
export function failureOf(error: unknown, { signal }: SendOptions): Failure {
  if (error instanceof ToolgateError) return { why: error.problem.why, isPermanent: true };
  if (signal.aborted) return { why: 'The server did not answer in time.' };
  const { code, name } = error as NodeJS.ErrnoException;
  return { why: `The connection to the server failed (${code ?? name}).` };
}
