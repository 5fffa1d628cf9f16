import type { Body } from '@toolgate/bus';
import { ENDPOINT_PAUSES, MONID } from '@toolgate/contracts/billing';
import type { Reported } from '@toolgate/contracts/calls';
import { SYSTEM, type Cost } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { formatMicros } from '@toolgate/wording';
import { idIn, type Reservation } from '../ledger/documents';
import type { Ledger } from '../ledger/ledger';
import type { KeptResults } from './kept-results';

export function costOf({ quoted = 0, charged }: Reservation): Cost {
  return { quoted_micros: quoted, charged_micros: charged };
}

/** Settles a paid call and keeps its result. Only then does the caller hear how it ended. */
export class Settlement {
  constructor(
    private readonly context: ServiceContext,
    private readonly ledger: Ledger,
    private readonly results: KeptResults,
  ) {}

  async take(report: Reported, body: Body | undefined): Promise<void> {
    const { bus } = this.context;
    const { charged_micros: charged, ...ending } = report;
    const { workspace, id: callId } = report.call;
    const json = await bus.bodies.readIfKept(body);
    if (json !== undefined) await this.results.keep(workspace, callId, json);

    const kept = json === undefined ? undefined : { status: report.status, error: report.error };
    const id = idIn(workspace, callId);
    const reservation = await this.ledger.move(workspace, { kind: 'settle', id, charged, kept });
    if (reservation) {
      await this.pauseIfOvercharged(reservation);
      await this.tellIfLow(reservation);
    }
    const cost = reservation && costOf(reservation);
    await bus.calls.publish({ event: { ...ending, type: 'finished', cost }, body });
  }

  private async pauseIfOvercharged(reservation: Reservation): Promise<void> {
    const { workspace, endpoint: id, tool, call_id, quoted = 0, charged = 0 } = reservation;
    if (charged <= quoted) return;
    const { records, models } = this.context;
    const why = `Monid charged ${formatMicros(charged)} for a call quoted at ${formatMicros(quoted)}.`;
    const notice = {
      title: `${tool} is paused`,
      text: `${why} Check its price and its bound, then resume it.`,
    };
    await records.change(SYSTEM, async (change) => {
      if (await change.get(ENDPOINT_PAUSES, workspace, id)) return;
      const pause = { why, call_id, at: new Date().toISOString() };
      const audit = { action: 'paid_endpoint.overcharged', notice };
      await change.set(ENDPOINT_PAUSES, { workspace, id }, pause, audit);
    });
    await models.confirm();
  }

  /** The note is named after the call, so that owners are told once however often it is published. */
  private async tellIfLow({ workspace, call_id, left_low }: Reservation): Promise<void> {
    if (left_low === undefined) return;
    await this.context.bus.calls.publish({
      event: {
        type: 'noted',
        id: `low_${call_id}`,
        workspace,
        at: Date.now(),
        actor: { kind: SYSTEM.kind, id: SYSTEM.id },
        action: 'credits.low',
        target: MONID,
        notice: {
          title: 'Credits are running low',
          text: `${formatMicros(left_low)} is left. Paid calls that it cannot cover are refused.`,
        },
      },
      body: JSON.stringify({ after: { credits_micros: left_low } }),
    });
  }
}
