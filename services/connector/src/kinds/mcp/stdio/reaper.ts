import { spawn } from 'node:child_process';

/** A child that leaves its process group and loses its parent is still known by this variable. */
export const TAG_VARIABLE = 'MCP_PROCESS_TAG';

// The shell is given the server's process id, which is also its group's, and the tag if there is
// one. Its input is a pipe from us that closes when we end, even by `kill -9`. The server's input
// has closed at the same moment, so it has a second to leave, and then two more after SIGTERM.
// The brackets keep `grep` from finding itself.
const REAPER = `
server=$1 tag=$2
read -r _

family() {
  for id in "$@"; do
    echo "$id"
    family $(cat /proc/"$id"/task/*/children || pgrep -P "$id")
  done
}
tagged() {
  pattern="${TAG_VARIABLE}[=]$tag"
  if [ -d /proc/self ]; then grep -l "$pattern" /proc/[0-9]*/environ | cut -d / -f 3
  else ps -A -E -ww -o pid= -o command= | grep "$pattern" | awk '{ print $1 }'; fi
}
gather() {
  [ -z "$tag" ] || strays=$(family $strays $(tagged) | sort -u)
}
signal() {
  missed=1
  for id in "-$server" $strays; do kill -s "$1" -- "$id" && missed=0; done
  return $missed
}
wait_while() {
  rounds=$1
  shift
  while [ $((rounds -= 1)) -ge 0 ] && "$@"; do sleep 0.05; done
}

gather
wait_while 20 kill -s 0 "$server"
signal TERM
wait_while 40 signal 0
gather
signal KILL
`;

/** Ends the server and all that it started, and resolves when that is done. */
export type Reap = () => Promise<void>;

/** Has a shell stand by, outside the server's sandbox and group, so that it cannot outlive us. */
export function startReaper(pid: number, tag = ''): Reap | undefined {
  const shell = spawn('/bin/sh', ['-c', REAPER, 'reaper', String(pid), tag], {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const ended = new Promise<void>((resolve) => {
    shell.on('exit', () => resolve()).on('error', () => resolve());
  });
  if (shell.pid === undefined) return undefined;
  shell.stdin.on('error', () => undefined);
  return () => {
    shell.stdin.end();
    return ended;
  };
}
