import { spawnSync } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from '@toolgate/testing';
import { startProgram } from './node-process';

export interface Nginx {
  program: string;
  version: string;
}

/** Debian keeps it in a folder that is only on root's PATH. */
const PLACES = ['nginx', '/usr/sbin/nginx'];

export function findNginx(): Nginx | undefined {
  for (const program of PLACES) {
    const { stderr } = spawnSync(program, ['-v'], { encoding: 'utf8' });
    const version = /nginx\/(\S+)/.exec(stderr ?? '')?.[1];
    if (version) return { program, version };
  }
  return undefined;
}

/** At its fastest: no log, and no connection on either side is closed while it is in use. */
const configOf = (port: number, upstream: URL): string => `
daemon off;
worker_processes 1;
pid nginx.pid;
error_log stderr;
events {
  worker_connections 1024;
}
http {
  access_log off;
  keepalive_requests 1000000000;
  client_body_temp_path body;
  proxy_temp_path proxy;
  fastcgi_temp_path fastcgi;
  scgi_temp_path scgi;
  uwsgi_temp_path uwsgi;
  upstream echo {
    server ${upstream.host};
    keepalive 256;
    keepalive_requests 1000000000;
    keepalive_timeout 4s; # Node hangs up on an idle connection after 5 s.
  }
  server {
    listen 127.0.0.1:${port};
    location / {
      proxy_pass http://echo;
      proxy_http_version 1.1;
      proxy_set_header Connection "";
    }
  }
}
`;

/** Starts one worker in front of `origin`, with its files in `folder`, and gives its port. */
export async function startNginx(
  { program }: Nginx,
  folder: string,
  origin: string,
): Promise<number> {
  const port = await freePort();
  const home = join(folder, 'nginx');
  const configPath = join(home, 'nginx.conf');
  await mkdir(home);
  await writeFile(configPath, configOf(port, new URL(origin)));
  const isReady = (): Promise<boolean> => fetch(`http://127.0.0.1:${port}/mcp`).then(Boolean);
  await startProgram(program, ['-p', home, '-c', configPath], isReady);
  return port;
}
