import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Person, Session, Workspace } from '@toolgate/contracts/workspace';
import { createContext, use, useMemo } from 'react';
import type { Option } from '../ui/fields';
import { BASE_URL, client, problemOf, queries, SESSION_KEY } from './client';
import { useAll } from './hooks';

export const SignedIn = createContext<Person | null>(null);

async function whoIsSignedIn(): Promise<Person | null> {
  try {
    return await client.run('people.me', {});
  } catch (error) {
    if (problemOf(error).code === 'unauthenticated') return null;
    throw error;
  }
}

export function useSession(): UseQueryResult<Person | null> {
  return useQuery({ queryKey: SESSION_KEY, queryFn: whoIsSignedIn });
}

/** Follows what `useSession` finds, and asks nothing itself. */
export function useHasSessionEnded(): boolean {
  return useQuery({ queryKey: SESSION_KEY, queryFn: whoIsSignedIn, enabled: false }).data === null;
}

/** Forgets what was read for whoever was signed in before. */
export function beginSession(person: Person): void {
  queries.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION_KEY[0] });
  queries.setQueryData(SESSION_KEY, person);
}

/** After a sign-in over the screen of a session that ended. Only its own person gets it back. */
export function resumeSession(before: Person, { person, workspace }: Session): void {
  const shown = queries.getQueryData<Workspace>(['workspace.get', {}]);
  if (person.id === before.id && workspace.id === shown?.id) void queries.invalidateQueries();
  else location.reload();
}

export async function signOut(): Promise<void> {
  await client.run('session.end', {});
  location.assign(`${BASE_URL}/`);
}

export interface Me extends Person {
  /** Owners too. */
  isAdmin: boolean;
  isOwner: boolean;
}

export function useMe(): Me {
  const person = use(SignedIn) as Person;
  return { ...person, isAdmin: person.role !== 'member', isOwner: person.role === 'owner' };
}

export const nameOf = ({ id, name }: { id: string; name?: string }): string => name ?? id;

export const optionOf = (item: { id: string; name?: string }): Option => [item.id, nameOf(item)];

/** Gives the name for an agent's or a person's id, or the id if there is none. */
export function useNames(list: 'agents.list' | 'people.list'): (id: string) => string {
  const { data } = useAll(list, {});
  return useMemo(() => {
    const names = new Map(data?.map(optionOf));
    return (id) => names.get(id) ?? id;
  }, [data]);
}
