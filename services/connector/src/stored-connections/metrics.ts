import { Connection, CONNECTIONS } from '@toolgate/contracts/connector';
import type { ServiceContext } from '@toolgate/service';

const BY_STATUS = {
  name: 'toolgate_connections',
  help: 'The connections of all workspaces.',
  labels: ['status'],
};

export function watchConnections({ metrics, models }: ServiceContext): void {
  const counts = new Map(Connection.shape.status.options.map((status) => [status, 0]));
  const count = (connection: Connection | undefined, step: number): void => {
    if (connection) counts.set(connection.status, (counts.get(connection.status) ?? 0) + step);
  };
  models.watch(CONNECTIONS, ({ before, after }) => {
    count(before, -1);
    count(after, 1);
  });
  metrics.gauge(BY_STATUS, () => [...counts].map(([status, total]) => [total, status]));
}
