import { CONFIRM_EVENT_MS, confirmEvent } from '@toolgate/contracts/gateway';
import type { Caller } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';

/** A confirmation may come through another gateway than the one that serves the feed. */
const TOPIC = 'event-confirmed';

const keyOf = ({ workspace, id }: Caller, event: string): string => `${workspace} ${id} ${event}`;

/** A socket write does not prove that anybody read it, so an agent's runtime confirms each event. */
export class Confirmations {
  private readonly awaited = new Map<string, () => void>();

  constructor({ bus, serve, onStop }: ServiceContext) {
    onStop(bus.listen<string>(TOPIC, (key) => this.awaited.get(key)?.()));
    serve(confirmEvent, ({ id }, caller) => {
      bus.broadcast(TOPIC, keyOf(caller, id));
      return {};
    });
  }

  /** Whether the agent confirms the event in time. Ask before sending it. */
  of(agent: Caller, event: string): Promise<boolean> {
    const key = keyOf(agent, event);
    return new Promise((resolve) => {
      const end = (isConfirmed: boolean): void => {
        clearTimeout(timer);
        if (this.awaited.get(key) === confirm) this.awaited.delete(key);
        resolve(isConfirmed);
      };
      const confirm = (): void => end(true);
      const timer = setTimeout(end, CONFIRM_EVENT_MS, false).unref();
      this.awaited.set(key, confirm);
    });
  }
}
