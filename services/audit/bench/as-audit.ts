import { ERASURES } from '@toolgate/contracts/workspace';
import { startServices, type Service, type Settings } from '@toolgate/service';
import { MIGRATIONS } from '../src/migrations';

/** Does the work with the audit service's context, and with nothing else running. */
export async function asAudit(settings: Settings, work: Service['start']): Promise<void> {
  const running = await startServices(
    [
      { name: 'workspace', owns: [ERASURES], reads: [], start: async () => undefined },
      { name: 'audit', owns: [], reads: [], migrations: MIGRATIONS, start: work },
    ],
    settings,
  );
  await running.stop();
}
