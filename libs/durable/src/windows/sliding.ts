import type { mongo } from 'mongoose';

/** Further than this from its limit, a replica takes permits ahead so that few calls wait. */
export const AHEAD_FROM = 1000;
const AHEAD_SHARE = 0.01;
const SLICES_PER_WINDOW = 60;
const QUERY_TIMEOUT_MS = 2000;

/** The permits that were taken in one sixtieth of a window. They stop counting together. */
interface Slice {
  number: number;
  used: number;
  /** A whole window after the last moment at which one of them could be used. */
  counts_until: number;
}

/** It slides: no stretch of its length holds more calls than the limit. */
export interface SlidingWindow {
  _id: string;
  workspace: string;
  /** When no slice counts any more. */
  ends_at: Date;
  slices: Slice[];
  /** How many the latest update gave out. */
  issued: number;
}

export interface Limit {
  /** Stays the same when the limit is raised or lowered, so that the count does too. */
  key: string;
  workspace: string;
  calls: number;
  windowMs: number;
}

export interface Room {
  left: number;
  /** When there is room for a call again, if there is none now. */
  fullUntil: number;
}

export interface Permits extends Room {
  issued: number;
  slice: number;
  /** Those that were taken ahead must be used or given back by then. */
  usableUntil: number;
}

function roomIn(slices: Slice[], calls: number, now: number): Room {
  const counting = slices
    .filter(({ counts_until }) => counts_until > now)
    .sort((left, right) => left.counts_until - right.counts_until);
  const left = counting.reduce((rest, { used }) => rest - used, calls);
  let [leftThen, fullUntil] = [left, now];
  for (const { used, counts_until } of counting) {
    if (leftThen > 0) break;
    leftThen += used;
    fullUntil = counts_until;
  }
  return { left, fullUntil };
}

const slicesWhere = (cond: object): object => ({
  $filter: { input: { $ifNull: ['$slices', []] }, cond },
});

/** The update that adds `$issued` permits to a slice. */
function addedTo(number: number, countsUntil: object): object {
  const grown = {
    number,
    used: { $add: [{ $sum: '$$same.used' }, '$issued'] },
    counts_until: { $max: [{ $max: '$$same.counts_until' }, countsUntil] },
  };
  const same = slicesWhere({ $eq: ['$$this.number', number] });
  const others = slicesWhere({ $ne: ['$$this.number', number] });
  const slices = { $concatArrays: [others, [{ $let: { vars: { same }, in: grown } }]] };
  return { $cond: [{ $gt: ['$issued', 0] }, slices, '$slices'] };
}

/**
 * Counts calls in MongoDB, so that a limit holds across replicas and restarts. The caller gives the
 * time, since it must judge the permits that it holds by the same clock, without waiting.
 */
export class SlidingWindows {
  constructor(private readonly windows: mongo.Collection<SlidingWindow>) {}

  /** One atomic update gives as many of `wanted` as are left, and perhaps some ahead. */
  async take(
    { key, workspace, calls, windowMs }: Limit,
    wanted: number,
    now: number,
  ): Promise<Permits> {
    const sliceMs = windowMs / SLICES_PER_WINDOW;
    const [slice, usableUntil] = [Math.floor(now / sliceMs), now + sliceMs];
    const left = { $max: [0, { $subtract: [calls, { $sum: '$slices.used' }] }] };
    const share = { $floor: { $multiply: [left, AHEAD_SHARE] } };
    const ahead = { $cond: [{ $gt: [left, AHEAD_FROM] }, share, 0] };
    const lastUse = { $cond: [{ $gt: ['$issued', wanted] }, usableUntil, now] };
    const window = (await this.windows.findOneAndUpdate(
      { _id: key },
      [
        { $set: { workspace, slices: slicesWhere({ $gt: ['$$this.counts_until', now] }) } },
        { $set: { issued: { $min: [left, { $add: [wanted, ahead] }] } } },
        { $set: { slices: addedTo(slice, { $add: [lastUse, windowMs] }) } },
        { $set: { ends_at: new Date(usableUntil + windowMs) } },
      ],
      { upsert: true, returnDocument: 'after', timeoutMS: QUERY_TIMEOUT_MS },
    )) as SlidingWindow;
    return { ...roomIn(window.slices, calls, now), issued: window.issued, slice, usableUntil };
  }

  async giveBack({ key }: Limit, count: number, slice: number): Promise<void> {
    await this.windows.updateOne(
      { _id: key, 'slices.number': slice },
      { $inc: { 'slices.$.used': -count } },
      { timeoutMS: QUERY_TIMEOUT_MS },
    );
  }

  /** It takes nothing. */
  async read({ key, calls }: Limit, now: number): Promise<Room> {
    const window = await this.windows.findOne({ _id: key }, { timeoutMS: QUERY_TIMEOUT_MS });
    return roomIn(window?.slices ?? [], calls, now);
  }
}
