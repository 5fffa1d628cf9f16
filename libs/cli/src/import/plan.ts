import { basename, dirname, resolve } from 'node:path';
import type { JsonObject } from '@toolgate/contracts/json';
import type { Variables } from '../config/variables';
import { idFor, toMcp } from './connection';
import type { ServerFile } from './server-file';
import { ServerVariables, Unimportable } from './variables';

export interface ImportPlan {
  connections: JsonObject[];
  /** For the commands that name none, from the configuration's folder. */
  folders: string[];
  envLines: string[];
  unset: Set<string>;
  /** A line for each server. */
  report: string[];
}

export interface ImportTarget {
  /** The path of the file that lists the servers. */
  source: string;
  has(id: string): boolean;
  variables: Variables;
  allTools: boolean;
}

function projectOf(source: string): string {
  const folder = dirname(resolve(source));
  return ['.vscode', '.cursor'].includes(basename(folder)) ? dirname(folder) : folder;
}

/** Works out what an import adds. A server that cannot be taken over does not stop the others. */
export function planImport(
  { servers, inputDefaults }: ServerFile,
  target: ImportTarget,
): ImportPlan {
  const plan: ImportPlan = {
    connections: [],
    folders: [],
    envLines: [],
    unset: new Set(),
    report: [],
  };
  const ids = new Set<string>();
  let taken = target.variables;

  for (const { name, entry, project } of servers) {
    const id = idFor(name, ids);
    ids.add(id);
    const folder = project ?? projectOf(target.source);
    const variables = new ServerVariables(id, { taken, inputDefaults, folder });
    try {
      if (target.has(id)) throw new Unimportable('the configuration already has this id');
      const { mcp, dropped } = toMcp(entry, variables, folder);
      if (mcp.command !== undefined && mcp.cwd === undefined) {
        mcp.cwd = `./servers/${id}`;
        plan.folders.push(`./servers/${id}`);
      }
      plan.connections.push({ id, mcp, tools: target.allTools ? { '*': {} } : {} });
      plan.envLines.push(...variables.lines.values());
      variables.unset.forEach((variable) => plan.unset.add(variable));
      taken = variables.taken;
      const notes = [
        id !== name && `was ${JSON.stringify(name)}`,
        variables.lines.size > 0 && `moved out: ${[...variables.lines.keys()].join(', ')}`,
        dropped.length > 0 && `not taken over: ${dropped.join(', ')}`,
      ].filter(Boolean);
      plan.report.push(`Added ${id}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}`);
    } catch (error) {
      if (!(error instanceof Unimportable)) throw error;
      plan.report.push(`Skipped ${id}: ${error.message}`);
    }
  }
  return plan;
}
