import { Bus } from '@toolgate/bus';
import { statusOf, type OutputOf } from '@toolgate/contracts/operation';
import { ServiceName, SYSTEM } from '@toolgate/contracts/primitives';
import { pino } from 'pino';

export const SETUP_USER = 'toolgate-setup';

/** Joins the bus as a command does: it serves nothing and makes no stream. */
export function joinBus(url: string, creds: string | undefined): Promise<Bus> {
  return Bus.connect({ url, creds, name: SETUP_USER, log: pino({ level: 'silent' }) });
}

type Status = Partial<OutputOf<ReturnType<typeof statusOf>>> & {
  service: ServiceName;
  faults: string[];
};

export function askEveryService(bus: Bus): Promise<Status[]> {
  return Promise.all(
    ServiceName.options.map((service) =>
      bus.requests.ask(statusOf(service), SYSTEM, {}).then(
        (status) => ({ service, ...status }),
        () => ({ service, faults: ['It does not answer.'] }),
      ),
    ),
  );
}
