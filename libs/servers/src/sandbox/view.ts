import { join, sep } from 'node:path';
import { isWithin, trace, type Trace } from './paths';

/** What a confined program may do. Paths are absolute, and those that do not exist are left out. */
export interface Confinement {
  /** Neither read nor changed, whatever `read` and `write` say. */
  hidden: string[];
  /** Never changed, whatever `write` says. */
  readOnly: string[];
  /** Read and written, even inside a hidden folder. */
  own: string[];
  /** If set, nothing else is there but what it may write. */
  read?: string[];
  /** If this or `read` is set, nothing else can be written. */
  write?: string[];
  network: boolean;
  /** Only for a sandbox that has namespaces. */
  homeMount?: HomeMount;
}

/** An empty folder on which the sandbox mounts the program's home and a link to the root. */
export interface HomeMount {
  at: string;
  home: string;
}

export const homeIn = ({ at }: HomeMount): string => join(at, 'home');
export const rootIn = ({ at }: HomeMount): string => join(at, 'root');

export type Access = 'none' | 'read' | 'write';

/** The access to a file, or to a folder and all in it that no deeper layer covers. */
export interface Layer {
  path: string;
  access: Access;
}

/** The file system as a confined program sees it, by real paths. */
export interface View {
  /** Each comes after those that hold it, so the first is the root. */
  layers: [Layer, ...Layer[]];
  /** Paths that must not be renamed, or the program could put something else in their place. */
  guarded: Trace[];
  /** The symbolic links that lead to paths that it may use. */
  allowedLinks: string[];
  network: boolean;
  homeMount?: HomeMount;
}

export function accessAt({ layers }: Pick<View, 'layers'>, path: string): Access {
  return layers.findLast((layer) => isWithin(path, layer.path))?.access ?? 'none';
}

const traceAll = (paths: string[] = []): Trace[] => paths.flatMap((path) => trace(path) ?? []);

function outside(folders: Trace[]): (path: Trace) => boolean {
  return ({ real }) => !folders.some((folder) => isWithin(real, folder.real));
}

export function viewOf(confinement: Confinement): View {
  const hidden = traceAll(confinement.hidden);
  const readOnly = traceAll(confinement.readOnly);
  const own = traceAll(confinement.own);
  const write = traceAll(confinement.write).filter(outside(hidden));
  const read = traceAll(confinement.read).filter(outside(hidden));

  const base = confinement.read ? 'none' : confinement.write ? 'read' : 'write';
  const layers: View['layers'] = [{ path: sep, access: base }];
  const add = (paths: Trace[], access: Access, where: Access[]): void => {
    for (const { real } of paths) {
      if (!where.includes(accessAt({ layers }, real))) continue;
      layers.push({ path: real, access });
      layers.sort((left, right) => left.path.length - right.path.length);
    }
  };
  add(write.filter(outside(readOnly)), 'write', ['none', 'read']);
  add([...write, ...read], 'read', ['none']);
  add(readOnly, 'read', ['write']);
  add(hidden, 'none', ['read', 'write']);
  add(own, 'write', ['none', 'read']);

  return {
    layers,
    guarded: [...hidden, ...readOnly],
    allowedLinks: [...write, ...read, ...own].flatMap(({ links }) => links),
    network: confinement.network,
    homeMount: confinement.homeMount,
  };
}

/** Whether the program could itself put something at this real path. */
export function mayReplace(view: View, path: string): boolean {
  const isInTheWay = ({ real, links }: Trace): boolean =>
    [real, ...links].some((guarded) => isWithin(guarded, path));
  return accessAt(view, path) === 'write' && !view.guarded.some(isInTheWay);
}
