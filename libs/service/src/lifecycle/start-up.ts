import { setTimeout as sleep } from 'node:timers/promises';
import { isOutage, problemOf } from '@toolgate/bus';
import type { Logger } from 'pino';
import { causeOf } from './cause';
import { StartError } from '../environment/settings';

const RETRY_MS = 250;

/** Services that start together wait briefly for one another, which is not worth a line. */
const FIRST_NOTICE_MS = 2000;
const REMIND_MS = 10_000;

export interface Patience {
  /** Also waits for a server that is not there. Otherwise only a slow one is waited for. */
  waitsForServers?: boolean;
  /** Ends the start after the step that is under way. */
  signal?: AbortSignal;
}

export async function reach<Client>(what: string, connecting: Promise<Client>): Promise<Client> {
  try {
    return await connecting;
  } catch (cause) {
    throw new StartError(`The server in ${what} cannot be used: ${causeOf(cause)}.`, { cause });
  }
}

/** Retries a start after temporary faults. `obstacle` tells `/readyz` what it is waiting for. */
export class StartUp {
  obstacle?: string;
  private tellAt = performance.now() + FIRST_NOTICE_MS;

  constructor(
    private readonly log: Logger,
    private readonly patience: Patience,
  ) {}

  async waitFor(what: string, step: () => Promise<unknown>): Promise<void> {
    for (;;) {
      try {
        return void (await step());
      } catch (error) {
        await this.pause(`It is waiting for ${what}: ${causeOf(error).replace(/\.$/, '')}.`);
      }
    }
  }

  /** `undo` closes what a failed attempt has opened. */
  async persist<Result>(
    attempt: () => Promise<Result>,
    undo: () => Promise<void>,
  ): Promise<Result> {
    for (;;) {
      try {
        const result = await attempt();
        this.obstacle = undefined;
        return result;
      } catch (error) {
        if (!this.isTemporary(error)) throw error;
        await undo();
        const why =
          error instanceof StartError
            ? error.message
            : `A step of its start failed: ${causeOf(error)}.`;
        await this.pause(`${why} It keeps trying.`);
      }
    }
  }

  throwIfStopped(): void {
    this.patience.signal?.throwIfAborted();
  }

  private isTemporary(error: unknown): boolean {
    if (!(error instanceof StartError)) return problemOf(error).code === 'unavailable';
    const cause = error.cause as Error | undefined;
    return this.patience.waitsForServers ? isOutage(cause) : cause?.name === 'TimeoutError';
  }

  private async pause(obstacle: string): Promise<void> {
    this.obstacle = obstacle;
    if (performance.now() > this.tellAt) {
      this.tellAt = performance.now() + REMIND_MS;
      this.log.warn(`Not ready. ${obstacle}`);
    }
    await sleep(RETRY_MS);
    this.throwIfStopped();
  }
}
