/** An error's message, without any login that an address in it holds. */
export function causeOf(error: unknown): string {
  return (error as Error).message.replace(/\/\/\S*@/, '//');
}
