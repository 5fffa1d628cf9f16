import { countRejections } from '@toolgate/contracts/audit';
import type { CallHeader } from '@toolgate/contracts/calls';
import type { AutonomyGrant, AutonomyEnd } from '@toolgate/contracts/policy';
import { SYSTEM } from '@toolgate/contracts/primitives';
import { Schema, type ServiceContext } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { listHas } from '../decision/list-has';
import type { Attempt } from '../decision/situation';
import { endAutonomy } from './ending';
import { hourOf, REJECTIONS, shapesOf } from './habits';

/** What an agent has done under its present grant for a tool. */
interface Use {
  _id: string;
  workspace: string;
  granted_at: string;
  hour: number;
  calls_in_hour: number;
  last_calls: string[];
}

type ToolUser = Pick<CallHeader, 'workspace' | 'agent' | 'tool'>;

const useIdOf = ({ workspace, agent, tool }: ToolUser): string => `${workspace} ${agent} ${tool}`;

/** Looks at each call that a grant would let run, before it does. No other call comes here. */
export class AutonomyWatch {
  private constructor(
    private readonly context: ServiceContext,
    private readonly uses: mongo.Collection<Use>,
  ) {}

  static async open(context: ServiceContext): Promise<AutonomyWatch> {
    const schema = new Schema<Use>({ _id: String, workspace: String });
    return new AutonomyWatch(context, await context.database.bulkCollection('earned_use', schema));
  }

  /** Answers whether the grant still holds. A call that departs from the track record ends it. */
  async admits(call: CallHeader, grant: AutonomyGrant, attempt: Attempt): Promise<boolean> {
    const cause = await this.departureOf(call, grant, attempt, (hour) =>
      this.count(call, grant, hour),
    );
    if (cause === undefined) return true;
    const { workspace, agent, tool, id: call_id } = call;
    const { records, models } = this.context;
    await records.change(SYSTEM, (change) =>
      endAutonomy(change, { workspace, agent, tool, cause, call_id }),
    );
    await models.confirm();
    return false;
  }

  /** Whether `admits` would let such a call run. It counts nothing and ends nothing. */
  async wouldAdmit(toolUser: ToolUser, grant: AutonomyGrant, attempt: Attempt): Promise<boolean> {
    const cause = await this.departureOf(toolUser, grant, attempt, async (hour) => {
      const use = await this.uses.findOne({ _id: useIdOf(toolUser), granted_at: grant.at });
      const before = use && use.hour >= hour ? use.calls_in_hour : 0;
      return {
        calls_in_hour: before + 1,
        last_calls: use?.last_calls.slice(-REJECTIONS.ofLast) ?? [],
      };
    });
    return cause === undefined;
  }

  private async departureOf(
    { workspace }: ToolUser,
    grant: AutonomyGrant,
    { args, now }: Attempt,
    useWithCall: (hour: number) => Promise<Pick<Use, 'calls_in_hour' | 'last_calls'>>,
  ): Promise<AutonomyEnd['cause'] | undefined> {
    if (!shapesOf(args).every((shape) => listHas(grant.shapes, shape))) return 'arguments';
    const use = await useWithCall(hourOf(now));
    if (use.calls_in_hour > grant.max_per_hour) return 'rate';
    const asker = { ...SYSTEM, workspace };
    const { rejected } = await this.context.ask(countRejections, asker, { ids: use.last_calls });
    return rejected >= REJECTIONS.atLeast ? 'failures' : undefined;
  }

  /** One atomic write, so that the count holds across replicas. */
  private async count(call: CallHeader, grant: AutonomyGrant, hour: number): Promise<Use> {
    const { workspace, id } = call;
    const isSameGrant = { $eq: ['$granted_at', grant.at] };
    const isSameHour = { $and: [isSameGrant, { $gte: ['$hour', hour] }] };
    const earlier = { $cond: [isSameGrant, '$last_calls', []] };
    const $set = {
      workspace,
      granted_at: grant.at,
      hour: { $max: ['$hour', hour] },
      calls_in_hour: { $cond: [isSameHour, { $add: ['$calls_in_hour', 1] }, 1] },
      last_calls: { $slice: [{ $concatArrays: [earlier, [id]] }, -(REJECTIONS.ofLast + 1)] },
    };
    const options = { upsert: true, returnDocument: 'after' } as const;
    const _id = useIdOf(call);
    return (await this.uses.findOneAndUpdate({ _id }, [{ $set }], options)) as Use;
  }
}
