import { Counter, Trend } from 'k6/metrics';
import { COUNTERS, metricOf, type CounterName, type Plan, type Stage } from '../plan';

export const plan = JSON.parse(__ENV.PLAN as string) as Plan;

const SHOWN_CHARACTERS = 400;

let hasShownWrongAnswer = false;

/** One stage's metrics. */
export class Tally {
  readonly latency: Trend;
  readonly turningAway: Trend;
  private readonly counters: Record<string, Counter>;

  constructor(readonly stage: Stage) {
    this.latency = new Trend(metricOf(stage, 'latency'));
    this.turningAway = new Trend(metricOf(stage, 'turning_away'));
    this.counters = Object.fromEntries(
      COUNTERS.map((name) => [name, new Counter(metricOf(stage, name))]),
    );
  }

  count(name: CounterName): void {
    this.counters[name]?.add(1);
  }

  time(turn: number, ms: number): void {
    if (turn >= this.stage.rate * (this.stage.untimedSeconds ?? 0)) this.latency.add(ms);
  }

  /** Counts what the answer to a call says has happened, to be held against the record. */
  countCall(answer: string): void {
    if (answer.includes('"id":"call_')) this.count('acknowledged');
    if (hasStatus(answer, 'succeeded') || hasStatus(answer, 'running')) this.count('ran');
  }

  verify(isRight: boolean, answer: string): void {
    this.count('answered');
    if (isRight) return;
    this.count('wrong');
    if (!hasShownWrongAnswer) console.error(`Wrong answer: ${answer.slice(0, SHOWN_CHARACTERS)}`);
    hasShownWrongAnswer = true;
  }
}

export const hasStatus = (answer: string, status: string): boolean =>
  answer.includes(`"status":"${status}"`);
