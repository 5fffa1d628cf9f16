// How a tool's schema says, in English, that an argument makes the server write a file.

/** The rest of a description is examples and defaults. It also bounds the time that matching takes. */
const MAX_DESCRIPTION_LENGTH = 400;

const PLACE = '(?:file ?names?|file ?paths?|files?|paths?|dir|director(?:y|ies)|folder|disk)';
const WRITE = '(?:save|write|store|dump|export|output|persist)';
const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'));

/** `outputPath`, `save_as`, `outfile`, `write_to_file`, and never `output_file_id`. */
const NAMES_OUTPUT = anyOf(
  String.raw`\b(?:${WRITE}|out|dest|destination|downloads?) ?(?:\w+ ){0,2}${PLACE}(?: name| path)?$`,
  String.raw`\b(?:save|write|export|output|download) ?(?:to|as|location)$`,
  String.raw`^to (?:file|disk)$`,
);
const NAMES_PLACE = anyOf(
  String.raw`${PLACE}(?: name)?$`,
  String.raw`^${WRITE}\b`,
  String.raw`\b(?:out|output|dest|destination|target|location|download|to)$`,
);
const MENTIONS_PLACE = new RegExp(String.raw`\b${PLACE}\b`);

/** `filename: Save it to …`, or `Path to …`: the argument is the place, whatever it is called. */
const OPENS_AS_PLACE = new RegExp(
  String.raw`^\W*(?:(?:if|when)\b[^,.]*, |whether to |where to )?(?:(?:an?|the|optional|local|absolute|output)\W+)*(?:${WRITE}s?|${PLACE})\b`,
);
const SAYS_SAVING = anyOf(
  String.raw`(?:^|[.,:;)] |\b(?:to|and|also|will|optionally) )(?:save|write|store|dump|persist)s?\b`,
  String.raw`\b(?:for|when) (?:saving|writing|storing)\b|\boverwrit`,
  String.raw`\b(?:will|should|to|must) be (?:saved|written|stored|exported|downloaded|created)\b`,
  String.raw`\b(?:is|are|gets?) (?:saved|written)\b`,
  String.raw`\b(?:export|download|output)s?\b[^.]{0,60}\b(?:to|into)(?:[.,;(]| \(|$| (?:\w+ ){0,3}${PLACE}\b)`,
  String.raw`^\W*(?:\w+\W+){0,2}(?:output|destination) (?:\w+ )?${PLACE}\b`,
);
const SAYS_READING =
  /\bfilter|\bto (?:read|load|open|fetch|get|retrieve|list|search|parse|analy[sz]e|inspect)\b|\bexisting\b/;
const SAYS_OUTPUT_IS_READ = /\b(?:output|destination) (?:\w+ ){1,2}to (?:read|load|open|parse)\b/;

/** What is denied, or happens without the argument, says nothing of what it does. */
const ASIDE = /\b(?:never|not|nothing|without|if omitted|otherwise)\b[^.,;]*/g;

function wordsOf(name: string): string {
  return name
    .slice(-MAX_DESCRIPTION_LENGTH)
    .replace(/(?<=[a-z])(?=[A-Z])|[^A-Za-z]+/g, ' ')
    .trim()
    .toLowerCase();
}

export function saysToSave(name: string, description: string): boolean {
  const words = wordsOf(name);
  const text = description
    .slice(0, MAX_DESCRIPTION_LENGTH)
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(ASIDE, '');
  if (SAYS_SAVING.test(text) && !SAYS_OUTPUT_IS_READ.test(text)) {
    const isPlace = NAMES_PLACE.test(words) || OPENS_AS_PLACE.test(text);
    if (isPlace && MENTIONS_PLACE.test(`${words} ${text}`)) return true;
  }
  return NAMES_OUTPUT.test(words) && !SAYS_READING.test(text);
}

/** Of the choices of an argument such as `output: inline | file`. */
export function choosesFile(name: string, description: string, choice: string): boolean {
  if (!/^(?:save|save to (?:file|disk)|(?:to )?(?:file|disk))$/.test(wordsOf(choice))) return false;
  const about = `${wordsOf(name)} ${description.slice(0, MAX_DESCRIPTION_LENGTH)}`;
  return /\b(?:output|destination|saves?|writes?)\b/i.test(about);
}
