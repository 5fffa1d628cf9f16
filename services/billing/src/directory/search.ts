import type { DirectoryEntry } from '@toolgate/contracts/billing';

interface Indexed {
  entry: DirectoryEntry;
  /** The name, provider and path, which count for more than the description. */
  title: string;
  text: string;
  categories: Set<string>;
}

export interface Query {
  q?: string;
  category?: string;
}

const fold = (text: string): string => text.normalize('NFKC').toLowerCase();

function toIndexed(entry: DirectoryEntry): Indexed {
  const title = fold(`${entry.name} ${entry.provider} ${entry.endpoint}`);
  // A card names `social-media/twitter`, while Monid's own filter takes either half.
  const categories = entry.categories.map(fold).flatMap((path) => [path, ...path.split('/')]);
  return {
    entry,
    title,
    text: `${title} ${fold(entry.description)}`,
    categories: new Set(categories),
  };
}

/** Monid's catalogue in memory. At its size, a scan is quicker than an index is worth. */
export class SearchIndex {
  readonly categories: string[];
  private readonly all: Indexed[];

  constructor(entries: DirectoryEntry[]) {
    this.all = entries.map(toIndexed);
    this.categories = [...new Set(entries.flatMap(({ categories }) => categories))].sort();
  }

  /** The entries that hold every word, with those that hold them all in their title first. */
  search({ q = '', category }: Query): DirectoryEntry[] {
    const words = [...new Set(fold(q).split(/\s+/).filter(Boolean))];
    const wanted = category && fold(category);
    const inTitle: DirectoryEntry[] = [];
    const elsewhere: DirectoryEntry[] = [];
    for (const { entry, title, text, categories } of this.all) {
      if (wanted && !categories.has(wanted)) continue;
      if (!words.every((word) => text.includes(word))) continue;
      (words.every((word) => title.includes(word)) ? inTitle : elsewhere).push(entry);
    }
    return inTitle.concat(elsewhere);
  }
}
