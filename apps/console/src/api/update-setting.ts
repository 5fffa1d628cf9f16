import { useMutation, useMutationState } from '@tanstack/react-query';
import type { Input, OperationName, Output, Versioned } from '@toolgate/client';
import { useId } from 'react';
import { toast, toastProblem } from '../ui/toast';
import { client, problemOf } from './client';

const MAX_TRIES = 4;

/**
 * Reads a setting, and has `write` change that version of it. If somebody else's save comes in
 * between, it starts over, so `write` always works from what is stored.
 */
export async function updateSetting<Name extends OperationName, Result>(
  read: Name,
  target: Input<Name>,
  write: (latest: Versioned<Output<Name>>) => Promise<Result>,
): Promise<Result> {
  for (let tries = 1; ; tries += 1) {
    const latest = await client.runVersioned(read, target);
    try {
      return await write(latest);
    } catch (error) {
      if (problemOf(error).code !== 'changed_meanwhile' || tries === MAX_TRIES) throw error;
    }
  }
}

export interface Tick<Item> {
  item: Item;
  isOn: boolean;
}

export function withTick<Item>(list: Item[], { item, isOn }: Tick<Item>): Item[] {
  const others = list.filter((each) => each !== item);
  return isOn ? [...others, item] : others;
}

/**
 * For boxes or switches that each stand for one item of a setting's list. `save` writes one tick
 * with `updateSetting`. Ticks are saved in turn, and `shown` adds those that are still waiting.
 */
export function useTicks<Item>(
  save: (tick: Tick<Item>) => Promise<unknown>,
  done?: string,
): { tick(item: Item, isOn: boolean): void; shown(stored: Item[]): Item[] } {
  const id = useId();
  const { mutate } = useMutation({
    mutationKey: [id],
    scope: { id },
    mutationFn: save,
    onSuccess: () => done && toast(done),
    onError: toastProblem,
  });
  const waiting = useMutationState({
    filters: { mutationKey: [id], status: 'pending' },
    select: ({ state }) => state.variables as Tick<Item>,
  });
  return {
    tick: (item, isOn) => mutate({ item, isOn }),
    shown: (stored) => waiting.reduce(withTick, stored),
  };
}
