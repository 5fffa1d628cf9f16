import type { BillingSettings } from '@toolgate/contracts/billing';
import { problem, type Problem } from '@toolgate/contracts/errors';
import { toMicros } from '@toolgate/contracts/primitives';
import { formatMicros } from '@toolgate/wording';
import {
  balanceOf,
  emptyTallies,
  idIn,
  type Account,
  type Entry,
  type Reservation,
  type Spender,
  type Tally,
} from './documents';

export type Movement =
  | { kind: 'grant'; id: string; micros: number; by: string }
  | { kind: 'reserve'; id: string; reservation: Reservation }
  /** Without a charge, the reservation stays. */
  | { kind: 'settle'; id: string; charged?: number; kept?: Reservation['kept'] };

/** The stored documents that a batch of movements touches. */
export interface Stored {
  account: Account;
  tallies: Map<string, Tally>;
  reservations: Map<string, Reservation>;
  grantIds: Set<string>;
}

export function agentBudgetOf(settings: BillingSettings, agent: string): number | undefined {
  const budgets = settings.agent_budgets_usd;
  return Object.hasOwn(budgets, agent) ? toMicros(budgets[agent] as number) : undefined;
}

export function workspaceBudgetOf({ monthly_budget_usd }: BillingSettings): number | undefined {
  return monthly_budget_usd === undefined ? undefined : toMicros(monthly_budget_usd);
}

/** The ledger's rules. Any movement may come twice, and the second time it changes nothing. */
export class LedgerBatch {
  readonly entries: Entry[] = [];
  readonly changedTallies = new Set<Tally>();
  readonly changedReservations = new Set<Reservation>();

  constructor(
    readonly stored: Stored,
    private readonly settings: BillingSettings,
    private readonly now: number,
  ) {}

  apply(movement: Movement): void {
    if (movement.kind === 'grant') this.grant(movement);
    else if (movement.kind === 'reserve') this.reserve({ ...movement.reservation });
    else this.settle(movement);
  }

  /** Why this much cannot be reserved, if it cannot. */
  whyCannotReserve(spender: Spender, micros: number): Problem | undefined {
    const cost = `This call could cost ${formatMicros(micros)}`;
    const balance = balanceOf(this.stored.account);
    if (micros > balance) {
      const why = `${cost}, and the workspace has ${formatMicros(balance)} of credits.`;
      return problem('out_of_credits', { why });
    }
    const [ofWorkspace, ofAgent] = this.talliesOf(spender);
    const budgets = [
      ['the workspace’s', workspaceBudgetOf(this.settings), ofWorkspace],
      ['this agent’s', agentBudgetOf(this.settings, spender.agent), ofAgent],
    ] as const;
    for (const [whose, budget = Infinity, { spent, reserved }] of budgets) {
      const left = Math.max(0, budget - spent - reserved);
      if (micros <= left) continue;
      const why = `${cost}, and ${formatMicros(left)} is left of ${whose} budget for this month.`;
      return problem('budget_reached', { why });
    }
    return undefined;
  }

  private grant({ id, micros, by }: Extract<Movement, { kind: 'grant' }>): void {
    const { account, grantIds } = this.stored;
    if (grantIds.has(id)) return;
    grantIds.add(id);
    account.granted += micros;
    account.topped_up_to = account.granted - account.spent;
    this.append({ _id: id, kind: 'grant', micros, by });
  }

  private reserve(reservation: Reservation): void {
    const { account, reservations } = this.stored;
    if (reservations.has(reservation._id)) return;
    reservations.set(reservation._id, reservation);
    this.changedReservations.add(reservation);
    const { quoted = 0 } = reservation;
    reservation.refusal ??= this.whyCannotReserve(reservation, quoted);
    if (reservation.refusal) return;

    for (const totals of [account, ...this.changeTalliesOf(reservation)]) totals.reserved += quoted;
    this.appendFor(reservation, { kind: 'reserve', micros: quoted });
  }

  private settle({ id, charged, kept }: Extract<Movement, { kind: 'settle' }>): void {
    const { account, reservations } = this.stored;
    const reservation = reservations.get(id);
    if (reservation === undefined || reservation.refusal) return;
    this.changedReservations.add(reservation);
    reservation.kept ??= kept;
    if (charged === undefined || reservation.charged !== undefined) return;

    const { quoted = 0 } = reservation;
    const wasLow = this.isLow();
    const tallies = this.changeTalliesOf(reservation);
    reservation.charged = charged;
    for (const totals of [account, ...tallies]) {
      totals.reserved -= quoted;
      totals.spent += charged;
    }
    if (charged === 0) return this.appendFor(reservation, { kind: 'release', micros: quoted });

    for (const tally of tallies) tally.calls += 1;
    if (!wasLow && this.isLow()) reservation.left_low = account.granted - account.spent;
    const flagged = charged > quoted || undefined;
    this.appendFor(reservation, { kind: 'settle', micros: charged, flagged });
  }

  private isLow(): boolean {
    const { granted, spent, topped_up_to } = this.stored.account;
    const level = this.settings.low_credits_usd;
    return granted - spent <= (level === undefined ? topped_up_to / 10 : toMicros(level));
  }

  private talliesOf(spender: Spender): [Tally, Tally, Tally] {
    const { tallies } = this.stored;
    return emptyTallies(spender).map((empty) => {
      if (!tallies.has(empty._id)) tallies.set(empty._id, empty);
      return tallies.get(empty._id);
    }) as [Tally, Tally, Tally];
  }

  private changeTalliesOf(spender: Spender): Tally[] {
    const tallies = this.talliesOf(spender);
    for (const tally of tallies) this.changedTallies.add(tally);
    return tallies;
  }

  private appendFor(
    { workspace, call_id, agent, endpoint }: Reservation,
    entry: Pick<Entry, 'kind' | 'micros' | 'flagged'>,
  ): void {
    const _id = idIn(workspace, `${call_id}/${entry.kind}`);
    this.append({ _id, ...entry, call_id, agent, endpoint });
  }

  private append(entry: Omit<Entry, 'workspace' | 'sequence' | 'at'>): void {
    const { account } = this.stored;
    account.entries += 1;
    const { workspace, entries: sequence } = account;
    this.entries.push({ ...entry, workspace, sequence, at: this.now });
  }
}
