// How a tool's schema says, in English, that an argument makes the server write a file.

/** The rest of a description is examples and defaults. It also bounds the time that matching takes. */
const MAX_DESCRIPTION_LENGTH = 400;

const PLACE = '(?:file ?names?|file ?paths?|files?|paths?|dir|director(?:y|ies)|folder|disk)';
const WRITE = '(?:save|write|store|dump|export|output|persist)';
const WRITTEN = '(?:saved|written|stored|dumped|exported|downloaded|created|placed|recorded)';
const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'));

/** `outputPath`, `save_as`, `outfile`, `write_to_file`, and never `output_file_id` or `outlook_folder`. */
const NAMES_OUTPUT = anyOf(
  String.raw`(?<!\b(?:has|is|include|opt) )\b(?:save|write|dump|export|output|persist|out|dest|destination|downloads?)(?: (?:\w+ ){0,2})?${PLACE}(?: name| path)?$`,
  String.raw`\b(?:${WRITE}|download) ?(?:(?:to|as)(?: ${PLACE})?|location)(?<!store location)$`,
  String.raw`^to (?:file|disk)$`,
);
/** `output` may as well be a format, and `dest` a city. */
const NAMES_TARGET = /^(?:out|output|dest|destination|save)$/;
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
const OPENS_WITH_PATH =
  /^(?:(?:an?|the|optional|local|absolute) )*(?:file|path)(?: ?name| ?path)?\b(?! (?:format|type))/;
const THIS_PLACE = String.raw`(?:to|in|into|at|under) (?:this|that|the given|the specified) (?:\w+ )?(?:${PLACE}|name|location)\b`;
const POINTS_AT_ITSELF = new RegExp(String.raw`\b${THIS_PLACE}|\bon disk\b`);

/** "Files that are written by the build" tells which files, and not what the call does. */
const IS = String.raw`(?<!that |which )\b(?:is|are|gets?)`;
const SAYS_SAVING = anyOf(
  String.raw`(?:^|[.,:;)] |\b(?:to|and|also|will|optionally) )(?:save|write|store|dump|persist)s?\b(?! or (?!${WRITE}))`,
  String.raw`(?:^|\b(?:for|when) )(?:saving|writing|storing)\b|\boverwrit`,
  String.raw`\b(?:will|should|to|must) be ${WRITTEN}\b`,
  String.raw`${IS} (?:saved|written|dumped)\b|\bgets? ${WRITTEN}\b|${IS} ${WRITTEN} ${THIS_PLACE}`,
  String.raw`\b(?:export|download|output|copy)s?\b[^.]{0,60}\b(?:to|into)(?:[.,;(]| \(|$| (?:\w+ ){0,3}${PLACE}\b)`,
  String.raw`\b(?:save|write|append|redirect|record|put)s?\b(?: \w+){0,4} ${THIS_PLACE}`,
  String.raw`\b(?:where|(?:in|to) which) to (?:put|place|record|export|download)\b|\bwhere\b[^.]{0,40}\bshould go\b`,
  String.raw`\b${PLACE} (?:to create|(?:that|to) receives?)\b`,
  String.raw`\b(?:name|${PLACE}) for (?:the|an?) (?:${WRITTEN}|generated|output|resulting|screenshot)\b`,
  String.raw`^\W*(?:\w+\W+){0,2}(?:(?:output|destination) (?:\w+ )?(?:${PLACE}|location)|target ${PLACE})\b`,
  String.raw`\b(?:name|path) of the (?:output|saved|exported|generated) file(?:[.,;]| \(|$)`,
);
const SAYS_READING = anyOf(
  String.raw`\bfilters?\b|^only\b|^include\b|^(?:\w+ ){0,3}existing\b`,
  String.raw`\bto (?:read|load|open|list|search|scan|parse|analy[sz]e|inspect|select)\b`,
  String.raw`\bto (?:fetch|get|retrieve)\b(?!.*\b(?:in|into|to)$)`,
);
const SAYS_OUTPUT_IS_READ =
  /\b(?:output|destination) (?:\w+ ){1,2}to (?:read|load|open|parse|scan)\b|^filter|^include output/;

/** What is denied, or happens without the argument, says nothing of what it does. */
const ASIDE =
  /\b(?:never|not(?! empty| null)|nothing|without|if omitted|otherwise)\b(?:(?! and )[^.,;])*/g;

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
  const isTarget = NAMES_TARGET.test(words);
  if (SAYS_SAVING.test(text) && !SAYS_OUTPUT_IS_READ.test(text)) {
    if (POINTS_AT_ITSELF.test(text) || (isTarget && text.startsWith('where'))) return true;
    const isPlace = NAMES_PLACE.test(words) || OPENS_AS_PLACE.test(text);
    if (isPlace && MENTIONS_PLACE.test(`${words} ${text}`)) return true;
  }
  // Later sentences tell what else is so, such as that an existing file is replaced.
  const [purpose = ''] = text.split(/[.;] |\.$/);
  const isOutput = NAMES_OUTPUT.test(words) || (isTarget && OPENS_WITH_PATH.test(purpose));
  return isOutput && !SAYS_READING.test(purpose);
}

/** Of the choices of an argument such as `output: inline | file`. */
export function choosesFile(name: string, description: string, choice: string): boolean {
  if (!/^(?:save|save to (?:file|disk)|(?:to )?(?:file|disk))$/.test(wordsOf(choice))) return false;
  const about = `${wordsOf(name)} ${description.slice(0, MAX_DESCRIPTION_LENGTH)}`;
  return /\b(?:output|destination|saves?|writes?)\b/i.test(about);
}
