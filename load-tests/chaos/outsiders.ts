import { secretOf } from '@toolgate/testing';
import type { Gateways } from './gateways';
import type { OutsiderReply, CallReply } from './history';

/** Names the holder of this id in the other workspace, which uses the same ids as the first. */
export const inOtherWorkspace = (id: string): string => `${id} next door`;

const AGENTS = ['proven', inOtherWorkspace('aide')];
const PEOPLE = ['owner', 'mel', inOtherWorkspace('owner'), inOtherWorkspace('cleo')];

const LISTS = ['/v1/approvals', '/v1/activity?limit=1000', '/v1/activity/export.jsonl'];
const OWNERS_LISTS = ['/v1/audit?limit=1000', '/v1/audit/export.jsonl'];

/** Everybody but `cleo` and her agent. They try to read her calls, and keep the replies. */
export class Outsiders {
  readonly outsiderReplies: OutsiderReply[] = [];

  constructor(private readonly gateways: Gateways) {}

  async tryToRead({ id, approvalId }: CallReply, gateway: number): Promise<void> {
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
    if (reply)
      this.outsiderReplies.push({ viewer, maySeeCalls: viewer === 'owner', path, ...reply });
    return reply?.httpStatus;
  }
}
