import { setTimeout as sleep } from 'node:timers/promises';
import { hasEnded } from '@toolgate/contracts/calls';
import type { JsonObject } from '@toolgate/contracts/json';
import type { Issued } from '@toolgate/contracts/workspace';
import { secretOf } from '@toolgate/testing';
import { busDoor, mcpDoor, restDoor, type Door } from './doors';
import type { Gateways } from './gateways';
import {
  CONFIDENTIAL,
  toolOf,
  type DoorName,
  type Intent,
  type Kind,
  type CallReply,
} from './history';
import type { Outsiders } from './outsiders';

const RETRY_MS = 500;
const MAX_TRIES = 30;
/** Every gateway has to obey a change of settings within this time. */
const SPREAD_MS = 1000;

const PROPOSED: Kind[] = ['approved', 'declined', 'personal'];

export interface Plan {
  kind: Kind;
  door: DoorName;
  /** Where it starts. Each retry goes to the next gateway. */
  gateway: number;
  /** How long the tool takes over a write. */
  ms: number;
}

const isOver = (told?: CallReply): boolean => told?.status !== undefined && hasEnded(told.status);

function argumentsOf({ tag: text, kind }: Intent, { ms }: Plan): JsonObject {
  if (kind === 'paid') return { body: { text } };
  return kind === 'personal' ? { text, ms, aside: CONFIDENTIAL } : { text, ms };
}

/** Agents and their people, who note every reply that they get. */
export class Callers {
  readonly intents: Intent[] = [];
  private readonly doors: Record<DoorName, Door> & { bus: ReturnType<typeof busDoor> };

  constructor(
    private readonly gateways: Gateways,
    private readonly outsiders: Outsiders,
  ) {
    this.doors = { rest: restDoor(gateways), mcp: mcpDoor(gateways), bus: busDoor(gateways) };
  }

  /** Carries an intent as far as its caller can. */
  async act(plan: Plan): Promise<Intent> {
    const intent: Intent = { tag: this.nextTag(), kind: plan.kind, door: plan.door, told: [] };
    this.intents.push(intent);
    if (plan.kind === 'revoked') await this.callWithRevokedKey(intent, plan);
    else if (plan.kind === 'keyed') await this.callWithKey(intent, plan);
    else if (PROPOSED.includes(plan.kind)) await this.propose(intent, plan);
    else await this.call(intent, plan, secretOf('proven'));
    return intent;
  }

  close(): Promise<unknown> {
    return this.doors.bus.close();
  }

  /** A valid trace id of letters alone, so that no part of it can pass for a phone number. */
  private nextTag(): string {
    const digits = this.intents.length.toString(6).padStart(32, '0');
    return digits.replace(/\d/g, (digit) => 'abcdef'.charAt(Number(digit)));
  }

  /** Two copies race through different gateways, and each is retried until it has an outcome. */
  private async callWithKey(intent: Intent, plan: Plan): Promise<void> {
    const persist = async (first: number): Promise<void> => {
      for (let gateway = first; gateway < first + MAX_TRIES; gateway += 1) {
        if (isOver(await this.call(intent, { ...plan, gateway }, secretOf('proven')))) return;
        await sleep(RETRY_MS);
      }
    };
    await Promise.all([persist(plan.gateway), persist(plan.gateway + 1)]);
  }

  private async propose(intent: Intent, plan: Plan): Promise<void> {
    const { gateway } = plan;
    const isPersonal = plan.kind === 'personal';
    const secret = secretOf(isPersonal ? 'aide' : 'novice');
    const proposed = await this.call(intent, plan, secret);
    if (proposed?.approvalId === undefined) return;

    if (isPersonal) await this.outsiders.tryToRead(proposed, gateway);
    await this.answer(intent, proposed.approvalId, gateway);
    const told = await this.doors[plan.door].wait({ gateway, secret }, proposed.id as string);
    if (told) intent.told.push(told);
    if (isPersonal) await this.outsiders.tryToRead(proposed, gateway + 1);
  }

  private async answer(intent: Intent, approvalId: string, firstGateway: number): Promise<void> {
    const answer: Intent['answer'] = { at: Date.now(), isConfirmed: false };
    intent.answer = answer;
    const secret = secretOf(intent.kind === 'personal' ? 'cleo' : 'owner');
    const path = `/v1/approvals/${approvalId}/${intent.kind === 'declined' ? 'decline' : 'approve'}`;
    const persist = async (first: number): Promise<void> => {
      for (let gateway = first; gateway < first + MAX_TRIES; gateway += 1) {
        const reply = await this.gateways.send({ gateway, secret }, path, { body: {} });
        if (reply?.httpStatus === 500)
          intent.told.push({ at: Date.now(), httpStatus: 500, why: path });
        answer.isConfirmed ||= reply?.httpStatus === 200;
        if (reply && reply.httpStatus < 500) return;
        await sleep(RETRY_MS);
      }
    };
    // The person clicks twice.
    await Promise.all([persist(firstGateway), persist(firstGateway + 1)]);
  }

  private async callWithRevokedKey(intent: Intent, plan: Plan): Promise<void> {
    const { gateway } = plan;
    const owner = { gateway, secret: secretOf('owner') };
    const keys = '/v1/agents/leaver/keys';
    const issued = await this.gateways.send(owner, keys, { body: {} });
    if (issued?.httpStatus !== 200) return;
    const { id, secret } = JSON.parse(issued.text) as Issued;
    // On the bus, this leaves the key with an open connection.
    await this.doors[plan.door].wait({ gateway, secret }, 'call_none');
    const revoked = await this.gateways.send(owner, `${keys}/${id}`, { method: 'DELETE' });
    if (revoked?.httpStatus !== 200) return;

    // The gateway that confirmed it must obey at once, but a bus caller cannot choose its gateway.
    const isOnBus = plan.door === 'bus';
    if (!isOnBus) await this.call(intent, plan, secret);
    await sleep(SPREAD_MS);
    await this.call(intent, isOnBus ? plan : { ...plan, gateway: gateway + 1 }, secret);
  }

  private async call(intent: Intent, plan: Plan, secret: string): Promise<CallReply | undefined> {
    const { tag, kind } = intent;
    const told = await this.doors[plan.door].call(
      { gateway: plan.gateway, secret },
      {
        tool: toolOf(kind).name,
        arguments: argumentsOf(intent, plan),
        traceparent: `00-${tag}-${tag.slice(16)}-01`,
        key: kind === 'keyed' ? tag : undefined,
      },
    );
    if (told) intent.told.push(told);
    return told;
  }
}
