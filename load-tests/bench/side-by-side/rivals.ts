import { legacyMcp, type Door } from '../../shared/generator/dialects';
import { drive } from '../../shared/generator/drive';
import { findNginx, startNginx } from '../../shared/targets/nginx';
import { PROXY_NAMES, startProxy, type ProxyName } from '../../shared/targets/proxies';
import type { Target } from './target';

export const RIVAL_NAMES: string[] = [...PROXY_NAMES, 'nginx'];

/** Which suits a proxy depends on the machine, the Node and the workload, so it runs with each. */
const NODE_FLAGS = {
  "Node's defaults": [],
  'large young generation': [
    '--min-semi-space-size=64',
    '--max-semi-space-size=64',
    '--initial-old-space-size=192',
  ],
};

const NO_NGINX =
  'nginx is not installed, so the server over HTTP is left out. ' +
  'Get it with `apt install nginx` or `brew install nginx`.';

function rival(label: string, upstream: Target['upstream'], door: Omit<Door, 'tool'>): Target {
  return {
    label,
    isProxy: true,
    upstream,
    measure: (workload, length) =>
      drive(legacyMcp({ ...door, tool: workload.tool }), { ...workload, ...length }),
  };
}

export function proxyTargets(name: ProxyName): Promise<Target[]> {
  const starting = Object.entries(NODE_FLAGS).map(async ([described, flags]) =>
    rival(`${name}, ${described}`, 'stdio', await startProxy(name, flags)),
  );
  return Promise.all(starting);
}

/** Gives nothing, and says why, where nginx is missing. */
export async function nginxTarget(folder: string, origin: string): Promise<Target | undefined> {
  const nginx = findNginx();
  if (!nginx) {
    console.log(NO_NGINX);
    return undefined;
  }
  const port = await startNginx(nginx, folder, origin);
  return rival(`nginx ${nginx.version}, one worker`, 'http', { port, headers: {} });
}
