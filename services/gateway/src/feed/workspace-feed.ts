import type { Stop } from '@toolgate/bus';
import {
  getApproval,
  listApprovals,
  type Approval,
  type ProposalState,
} from '@toolgate/contracts/approval';
import { hasEnded, isAmong, isOwnCall } from '@toolgate/contracts/calls';
import { ToolgateError } from '@toolgate/contracts/errors';
import {
  handEventTo,
  type FeedMessage,
  type FeedRequest,
  type HandedEvent,
  type OutsideEvent,
} from '@toolgate/contracts/gateway';
import { stringifyExact } from '@toolgate/contracts/json';
import type { Caller } from '@toolgate/contracts/primitives';
import { consentId, CONSENTS, isAllowed } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { toJson } from '../calls/call-reply';
import type { CallBroker } from '../calls/broker';
import type { Confirmations } from './confirmations';
import { ProposalWatch } from './proposal-watch';
import type { Subscriber } from './subscriber';

/** A declined proposal is stored a moment before its call's end is. */
const END_WAIT_SECONDS = 5;

const encode = (message: FeedMessage): string => stringifyExact(message);

function concerns(caller: Caller, state: ProposalState): boolean {
  if (caller.kind !== 'agent') return isAmong(state.answerers, caller, state.received_at);
  return state.has_ended && isOwnCall(caller, state);
}

function noKeyAllowedBy(person: string | undefined): ToolgateError {
  return new ToolgateError('forbidden', {
    why: `The event is for ${person}, who has not allowed the key of the agent’s runtime.`,
    next_step: `Ask ${person} to allow it: toolgate consents list`,
  });
}

/** The subscribers that one workspace has at this gateway. */
export class WorkspaceFeed {
  readonly subscribers = new Set<Subscriber>();
  readonly watch: ProposalWatch;
  private readonly runtimes = new Map<string, { rotation: Set<Subscriber>; stop: Stop }>();
  private readonly confirming = new WeakSet<Subscriber>();

  constructor(
    private readonly context: ServiceContext,
    private readonly broker: CallBroker,
    private readonly confirmations: Confirmations,
    private readonly workspace: string,
  ) {
    this.watch = new ProposalWatch(context, workspace, (state, approval) =>
      this.report(state, approval),
    );
  }

  /** Changes queue up behind what was pending or missed, so that none falls between. */
  add(subscriber: Subscriber, since: number | undefined, events: FeedRequest['events']): void {
    this.subscribers.add(subscriber);
    const isAgent = subscriber.caller.kind === 'agent';
    if (events === 'confirm') this.confirming.add(subscriber);
    if (isAgent && events !== 'none') this.addRuntime(subscriber);
    void subscriber.inTurn(async () => {
      await this.watch.started;
      const cursor = String(this.watch.completeAt);
      if (!isAgent) await this.sendPending(subscriber);
      if (since !== undefined) await this.sendMissed(subscriber, since);
      await subscriber.send(encode({ type: 'ready', cursor }), cursor);
    });
  }

  remove(subscriber: Subscriber): void {
    this.subscribers.delete(subscriber);
    const { id } = subscriber.caller;
    const runtime = this.runtimes.get(id);
    if (!runtime?.rotation.delete(subscriber) || runtime.rotation.size > 0) return;
    runtime.stop();
    this.runtimes.delete(id);
  }

  beat(): void {
    const cursor = String(this.watch.completeAt);
    const json = encode({ type: 'heartbeat', cursor });
    for (const subscriber of this.subscribers) subscriber.queue(json, cursor);
  }

  private report(state: ProposalState, approval: Approval): void {
    const json = encode({ type: 'approval', approval });
    for (const subscriber of this.subscribers) {
      if (!concerns(subscriber.caller, state)) continue;
      if (subscriber.caller.kind === 'person') subscriber.queue(json);
      else void subscriber.inTurn(() => this.sendOutcome(subscriber, state));
    }
  }

  private async sendPending(subscriber: Subscriber): Promise<void> {
    let cursor: string | undefined;
    do {
      const input = { status: 'pending', cursor } as const;
      const page = await this.context.ask(listApprovals, subscriber.caller, input);
      for (const approval of page.items) {
        await subscriber.send(encode({ type: 'approval', approval }));
      }
      cursor = page.next_cursor ?? undefined;
    } while (cursor !== undefined);
  }

  private async sendMissed(subscriber: Subscriber, since: number): Promise<void> {
    const { caller } = subscriber;
    for (const state of await this.watch.statesSince(since)) {
      if (state.is_pending || !concerns(caller, state)) continue;
      if (caller.kind === 'agent') {
        await this.sendOutcome(subscriber, state);
      } else {
        const approval = await this.context.ask(getApproval, caller, { id: state.id });
        await subscriber.send(encode({ type: 'approval', approval }));
      }
    }
  }

  private async sendOutcome(subscriber: Subscriber, { call_id }: ProposalState): Promise<void> {
    const lookup = { id: call_id, wait: END_WAIT_SECONDS };
    const reply = await this.broker.read(subscriber.caller, lookup);
    if (!hasEnded(reply.call.status)) throw new ToolgateError('unavailable');
    await subscriber.send(`{"type":"call","call":${toJson(reply)}}`);
  }

  private addRuntime(subscriber: Subscriber): void {
    const { id } = subscriber.caller;
    const rotation = this.runtimes.get(id)?.rotation ?? new Set<Subscriber>();
    if (rotation.add(subscriber).size > 1) return;
    const stop = this.context.bus.requests.serve(
      handEventTo(this.workspace, id),
      (event, _, settings_sequence) => this.handOver(event, rotation, settings_sequence),
    );
    this.runtimes.set(id, { rotation, stop });
  }

  /** Gives the event to one of the agent's runtimes, round-robin, so that it starts work once. */
  private async handOver(
    { person, ...event }: HandedEvent,
    rotation: Set<Subscriber>,
    settings_sequence: number,
  ): Promise<Record<string, never>> {
    const { models } = this.context;
    if (!models.isCurrent(settings_sequence)) await models.confirm();
    const entitled = [...rotation].filter(({ caller }) => this.mayHaveEventsOf(person, caller));
    if (entitled.length === 0 && rotation.size > 0) throw noKeyAllowedBy(person);

    for (const subscriber of entitled) {
      if (rotation.delete(subscriber)) rotation.add(subscriber);
      if (!subscriber.isOpen) continue;
      if (await this.reaches(subscriber, event)) return {};
      // Waiting for the confirmation used up the request's time. The retry tries the next runtime.
      if (this.confirming.has(subscriber)) break;
    }
    throw new ToolgateError('unavailable', { why: 'No runtime of this agent took the event.' });
  }

  private async reaches(subscriber: Subscriber, event: OutsideEvent): Promise<boolean> {
    const confirmed =
      this.confirming.has(subscriber) && this.confirmations.of(subscriber.caller, event.id);
    const sent = subscriber.inTurn(() => subscriber.send(encode({ type: 'event', event })));
    if (confirmed === false) return sent.then(() => subscriber.isOpen);
    if (await confirmed) return true;
    const why = 'An event was not confirmed in time.';
    subscriber.end(new ToolgateError('unavailable', { why, next_step: 'Subscribe again.' }));
    return false;
  }

  /** Needs the person's consent to the key, or whoever can make a key could read their events. */
  private mayHaveEventsOf(person: string | undefined, { id: agent, key_origin }: Caller): boolean {
    if (person === undefined || key_origin === undefined) return true;
    const consent = this.context.models.get(CONSENTS, this.workspace, consentId({ agent, person }));
    return isAllowed(key_origin, person, consent);
  }
}
