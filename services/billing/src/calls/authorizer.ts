import type { Body, CallItem } from '@toolgate/bus';
import {
  keyOf,
  statusOfRefusal,
  type CallHeader,
  type ApprovalProof,
  type Run,
  type Wait,
} from '@toolgate/contracts/calls';
import { problem } from '@toolgate/contracts/errors';
import {
  isJsonObject,
  parseExact,
  stringifyExact,
  type JsonObject,
} from '@toolgate/contracts/json';
import { DAY_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import { firstCome, Schema, type ServiceContext } from '@toolgate/service';
import { formatMicros } from '@toolgate/wording';
import type { mongo } from 'mongoose';
import { idIn, type Reservation } from '../ledger/documents';
import type { Ledger } from '../ledger/ledger';
import type { Pricer, Quote } from '../price/pricer';
import { settingsOf } from '../settings';

/** Longer than any proposal can wait. */
const QUOTE_KEPT_MS = 40 * DAY_MS;

type Outcome = Pick<Reservation, 'quoted' | 'refusal'>;

/** The price that a proposal shows, or why the call was refused before it became one. */
interface ShownQuote extends Outcome {
  _id: string;
  workspace: string;
  at: number;
  delete_at: Date;
}

const TOO_LATE: Quote = { error: problem('expired') };

const MAX_NOTE_LENGTH = 200;

/** One line of a run's arguments, by which its agent can recognise it later. */
function noteOf(args: JsonObject): string {
  const note = Object.values(args)
    .flatMap((part) => (isJsonObject(part) ? Object.entries(part) : []))
    .map(([name, value]) => `${name}: ${stringifyExact(value)}`)
    .join(', ');
  const line = note.slice(0, MAX_NOTE_LENGTH).replace(/\s+/g, ' ');
  return note.length > MAX_NOTE_LENGTH ? `${line}…` : line || 'No arguments';
}

/** Prices the paid calls that policy lets through, and reserves credits for those that are to run. */
export class SpendAuthorizer {
  private readonly storeQuote: (shown: ShownQuote) => Promise<ShownQuote>;

  private constructor(
    private readonly context: ServiceContext,
    private readonly ledger: Ledger,
    private readonly pricer: Pricer,
    private readonly offers: mongo.Collection<ShownQuote>,
  ) {
    this.storeQuote = firstCome(offers);
  }

  static async open(
    context: ServiceContext,
    ledger: Ledger,
    pricer: Pricer,
  ): Promise<SpendAuthorizer> {
    const schema = new Schema<ShownQuote>(
      { _id: String, workspace: String, delete_at: { type: Date, expires: 0 } },
      { strict: false },
    );
    const offers = await context.database.bulkCollection('offers', schema);
    return new SpendAuthorizer(context, ledger, pricer, offers);
  }

  /** Publishes the decision again with its price, or ends the call. */
  async authorize(call: CallHeader, decision: Run | Wait, body: Body | undefined): Promise<void> {
    const { bus, models } = this.context;
    if (!models.isCurrent(call.settings_sequence)) await models.confirm();
    const json = await bus.bodies.readIfKept(body);
    const args = parseExact(json ?? '{}') as JsonObject;
    const until = decision.verdict === 'run' ? decision.deadline : decision.expires_at;
    const quote =
      json === undefined || Date.now() >= until
        ? TOO_LATE
        : await this.pricer.quote(call.workspace, decision.target.upstream_name, args);

    const outcome = await (decision.verdict === 'run'
      ? this.reserve(call, decision, quote, args)
      : this.showQuote(call, decision, quote));
    await bus.calls.publish(itemOf(call, decision, outcome, body));
  }

  private async showQuote(call: CallHeader, { target }: Wait, quote: Quote): Promise<Outcome> {
    const { workspace, agent } = call;
    const at = Date.now();
    const spender = { workspace, agent, endpoint: target.upstream_name, at };
    return this.storeQuote({
      _id: idIn(workspace, call.id),
      workspace,
      at,
      quoted: quote.micros,
      refusal: quote.error ?? (await this.ledger.whyCannotReserve(spender, quote.micros)),
      delete_at: new Date(at + QUOTE_KEPT_MS),
    });
  }

  /** A refusal is stored too, so that a call that was refused once cannot run when delivered again. */
  private async reserve(
    call: CallHeader,
    { target }: Run,
    quote: Quote,
    args: JsonObject,
  ): Promise<Outcome> {
    const { workspace, agent, person, key_origin, tool, approved } = call;
    const id = idIn(workspace, call.id);
    const reservation: Reservation = {
      _id: id,
      workspace,
      call_id: call.id,
      agent,
      person,
      key_origin,
      endpoint: target.upstream_name,
      tool,
      note: noteOf(args),
      at: Date.now(),
      quoted: quote.micros,
      refusal: (approved && (await this.whyNotAccepted(call, approved, quote))) ?? quote.error,
    };
    return (await this.ledger.move(workspace, { kind: 'reserve', id, reservation })) as Reservation;
  }

  private async whyNotAccepted(
    { workspace, id }: CallHeader,
    approved: ApprovalProof,
    { micros }: Quote,
  ): Promise<Outcome['refusal']> {
    const shown = await this.offers.findOne({ _id: idIn(workspace, id) });
    const lastsMs = settingsOf(this.context.models, workspace).quote_seconds * SECOND_MS;
    if (shown?.quoted === undefined || approved.at > shown.at + lastsMs) {
      return problem('quote_expired', { why: 'The quote had lapsed when the call was approved.' });
    }
    if (micros === undefined || micros <= shown.quoted) return undefined;
    const [now, accepted] = [micros, shown.quoted].map(formatMicros);
    const why = `This call could now cost ${now}, and ${accepted} was accepted.`;
    return problem('quote_expired', { why });
  }
}

function itemOf(
  call: CallHeader,
  decision: Run | Wait,
  { quoted, refusal }: Outcome,
  body: Body | undefined,
): CallItem {
  const at = Date.now();
  if (refusal === undefined) {
    const priced = { ...decision, quoted_micros: quoted };
    return { event: { type: 'decided', call, at, decision: priced }, body };
  }
  return {
    event: {
      type: 'finished',
      call: keyOf(call),
      at,
      status: statusOfRefusal(refusal),
      error: refusal,
      approval_id: call.approved?.approval_id,
      cost: quoted === undefined ? undefined : { quoted_micros: quoted, charged_micros: 0 },
    },
  };
}
