import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { findProgram, freePort } from '@toolgate/servers';
import { waitFor } from '@toolgate/testing';
import { startProgram, type NodeProcess } from '../../shared/targets/node-process';
import { repeat } from '../../shared/timing';

export interface NatsCluster {
  urls: string[];
  nodes: NodeProcess[];
  /** Kills the node that leads the call stream. */
  killLeader(): Promise<void>;
}

export const NODES = 3;

const CALL_STREAM = 'TOOLGATE_CALLS';

const freeAddresses = (): Promise<string[]> =>
  repeat(NODES, async () => `127.0.0.1:${await freePort()}`);

export async function startNatsCluster(folder: string): Promise<NatsCluster> {
  const program = await findProgram('nats-server', console.error);
  const clients = await freeAddresses();
  const peers = await freeAddresses();
  const monitors = await freeAddresses();
  const routes = peers.map((peer) => `nats://${peer}`);

  async function startOne(listen: string, index: number): Promise<NodeProcess> {
    const home = join(folder, `nats-${index}`);
    const settings = {
      server_name: `node-${index}`,
      listen,
      http: monitors[index],
      jetstream: { store_dir: home },
      cluster: { name: 'bench', listen: peers[index], routes },
    };
    await mkdir(home);
    await writeFile(join(home, 'server.conf'), JSON.stringify(settings, null, 2));
    const isReady = async (): Promise<boolean> =>
      (await fetch(`http://${monitors[index]}/healthz`)).ok;
    return startProgram(program, ['--config', join(home, 'server.conf')], isReady);
  }

  const nodes = await Promise.all(clients.map(startOne));
  const urls = clients.map((address) => `nats://${address}`);
  await waitFor(async () => {
    const states = monitors.map(async (monitor) => (await fetch(`http://${monitor}/jsz`)).json());
    const all = (await Promise.all(states)) as {
      meta_cluster: { replicas?: { current: boolean }[] };
    }[];
    // Only the leader lists the others.
    const following = all.flatMap(({ meta_cluster }) => meta_cluster.replicas ?? []);
    return following.filter(({ current }) => current).length >= NODES - 1;
  });

  async function killLeader(): Promise<void> {
    const connection = await connect({ servers: urls });
    const { cluster, config } = await (
      await jetstreamManager(connection)
    ).streams.info(CALL_STREAM);
    await connection.close();
    const leader = nodes.find((_, index) => cluster?.leader === `node-${index}`);
    if (config.num_replicas !== NODES || !leader)
      throw new Error('The call stream is not replicated.');
    await leader.stop('SIGKILL');
  }

  return { urls, nodes, killLeader };
}
