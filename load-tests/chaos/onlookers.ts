import { secretOf } from '@toolgate/testing';
import type { Gateways } from './gateways';
import type { Glimpse, Told } from './history';

/** Next door has a workspace whose people and agents have the same ids. */
export const nextDoor = (id: string): string => `${id} next door`;

const AGENTS = ['proven', nextDoor('aide')];
const PEOPLE = ['owner', 'mel', nextDoor('owner'), nextDoor('cleo')];

const LISTS = ['/v1/approvals', '/v1/activity?limit=1000', '/v1/activity/export.jsonl'];
const OWNERS_LISTS = ['/v1/audit?limit=1000', '/v1/audit/export.jsonl'];

/** Everybody but `cleo` and her agent, asking after her calls. */
export class Onlookers {
  readonly glimpses: Glimpse[] = [];

  constructor(private readonly gateways: Gateways) {}

  async askAfter({ id, approvalId }: Told, gateway: number): Promise<void> {
    await Promise.all([
      ...AGENTS.map((viewer) => this.look(viewer, `/v1/calls/${id}`, gateway)),
      ...PEOPLE.flatMap((viewer) => [
        this.look(viewer, `/v1/activity/${id}`, gateway),
        this.look(viewer, `/v1/approvals/${approvalId}`, gateway),
      ]),
    ]);
  }

  /** For the end of the run, when every request must get its answer. */
  async readEveryList(): Promise<void> {
    for (const viewer of PEOPLE) {
      for (const path of viewer.startsWith('owner') ? [...LISTS, ...OWNERS_LISTS] : LISTS) {
        const httpStatus = await this.look(viewer, path, 0);
        if (httpStatus !== 200) throw new Error(`${viewer} got ${httpStatus} for ${path}.`);
      }
    }
  }

  private async look(viewer: string, path: string, gateway: number): Promise<number | undefined> {
    const reply = await this.gateways.send({ gateway, secret: secretOf(viewer) }, path);
    // An owner sees that a call was made, though not what it holds.
    if (reply) this.glimpses.push({ viewer, maySeeCalls: viewer === 'owner', path, ...reply });
    return reply?.httpStatus;
  }
}
