import { usd, type StandInEndpoint } from '@toolgate/testing';

const WORDS = (
  'google maps reviews search profile posts company people email video comments product price ' +
  'scrape page news jobs ads library followers domain traffic keywords images places listing'
).split(' ');
const WORDS_PER_DESCRIPTION = 30;

export function endpointsFor(count: number): StandInEndpoint[] {
  const wordAt = (seed: number): string => WORDS[((seed * seed) % 1009) % WORDS.length] as string;
  return Array.from({ length: count }, (_, index) => ({
    provider: `provider-${index % 87}`,
    endpoint: `/${wordAt(index)}/${index}`,
    description: Array.from({ length: WORDS_PER_DESCRIPTION }, (_, at) => wordAt(index + at)).join(
      ' ',
    ),
    categories: [`data/${wordAt(index)}`],
    price: { type: 'PER_CALL', amount: usd(0.00015) },
    input: { body: { type: 'object' } },
    run: (input) => ({ micros: 150, output: input }),
  }));
}
