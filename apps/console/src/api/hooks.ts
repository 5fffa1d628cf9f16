import {
  keepPreviousData,
  useInfiniteQuery,
  useMutation,
  useQuery,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import {
  newIdempotencyKey,
  type Input,
  type OperationName,
  type Output,
  type RunOptions,
} from '@toolgate/client';
import type { Page } from '@toolgate/contracts/operation';
import { useMemo, useRef } from 'react';
import { toast, toastProblem } from '../ui/toast';
import { client, formError, queries } from './client';
import { changeToReplay } from './change-to-replay';

export type ItemOf<Name extends OperationName> =
  Output<Name> extends { items: (infer Item)[] } ? Item : never;

interface ReadOptions {
  enabled?: boolean;
  /** Milliseconds between readings. */
  refetchInterval?: number;
}

/** One reading of an operation. */
export function useApi<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  options: Pick<UseQueryOptions<Output<Name>>, 'enabled' | 'refetchInterval'> = {},
): UseQueryResult<Output<Name>> {
  return useQuery({ queryKey: [name, input], queryFn: () => client.run(name, input), ...options });
}

/** Read when it is shown and never again, so that what a person confirms is what they looked at. */
export function useOnce<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
): UseQueryResult<Output<Name>> {
  return useQuery({
    queryKey: [name, input, 'once'],
    queryFn: () => client.run(name, input),
    staleTime: 'static',
    gcTime: 0,
  });
}

function readPage<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  cursor: string | undefined,
): Promise<Page<ItemOf<Name>>> {
  const page = client.run(name, { ...(input as object), cursor } as Input<Name>);
  return page as Promise<Page<ItemOf<Name>>>;
}

export async function readAll<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
): Promise<ItemOf<Name>[]> {
  const items: ItemOf<Name>[] = [];
  let cursor: string | undefined;
  do {
    const page = await readPage(name, { limit: 1000, ...(input as object) } as Input<Name>, cursor);
    items.push(...page.items);
    cursor = page.next_cursor ?? undefined;
  } while (cursor !== undefined);
  return items;
}

/** Every item of a list, for lists of settings that are searched or sorted here. */
export function useAll<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  options: ReadOptions = {},
): UseQueryResult<ItemOf<Name>[]> {
  return useQuery({
    queryKey: [name, input, 'all'],
    queryFn: () => readAll(name, input),
    ...options,
  });
}

export interface Reading<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch(): unknown;
}

export interface Paged<Item> extends Reading<Item[]> {
  /** Present while there is a further page. */
  more?: { load(): void; isLoading: boolean };
}

/** A list that is read a page at a time, for lists with no end in sight. */
export function usePaged<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  options: ReadOptions = {},
): Paged<ItemOf<Name>> {
  const query = useInfiniteQuery({
    queryKey: [name, input, 'pages'],
    queryFn: ({ pageParam }) => readPage(name, input, pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    placeholderData: keepPreviousData,
    // Reading again means reading every page again, so a long list is not kept or refreshed.
    gcTime: 0,
    refetchOnWindowFocus: ({ state }) => state.data?.pages.length === 1,
    ...options,
  });
  const { data, error, refetch, hasNextPage, fetchNextPage, isFetchingNextPage } = query;
  const items = useMemo(() => data?.pages.flatMap((page) => page.items), [data]);
  const load = (): void => void fetchNextPage({ cancelRefetch: false });
  const more = hasNextPage ? { load, isLoading: isFetchingNextPage } : undefined;
  return { data: items, error, refetch, more };
}

/** For a PUT that adds: it is refused if the id is taken. */
export const CREATE_ONLY: RunOptions = { ifNoneMatch: '*' };

/** Runs an operation that changes something, and then reads again whatever is on screen. */
export async function change<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  options?: RunOptions,
): Promise<Output<Name>> {
  const proposed = changeToReplay(name, input);
  if (proposed && !(await (await import('../replay/preview')).confirmByReplay(proposed))) {
    throw formError('Nothing was saved.', 'You cancelled the change.');
  }
  const output = await client.run(name, input, { idempotencyKey: newIdempotencyKey(), ...options });
  await queries.invalidateQueries();
  return output;
}

/** `change` for a button or a switch: a failure becomes a toast, and so does `done`. */
export function useAction<Name extends OperationName>(
  name: Name,
  done?: string,
): UseMutationResult<Output<Name>, unknown, Input<Name>> {
  const underWay = useRef<{ json: string; output: Promise<Output<Name>> }>(undefined);
  /** A second click, before the first has shown any effect, joins it. */
  function run(input: Input<Name>): Promise<Output<Name>> {
    const json = JSON.stringify(input);
    if (underWay.current?.json === json) return underWay.current.output;
    const output = change(name, input).finally(() => {
      if (underWay.current?.output === output) underWay.current = undefined;
    });
    underWay.current = { json, output };
    return output;
  }
  return useMutation({
    mutationFn: run,
    onSuccess: () => done && toast(done),
    onError: toastProblem,
  });
}
