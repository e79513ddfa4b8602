// Breaking a transcript's words into short paragraphs that are easy to follow.

const SHORT = 35; // Words, after which a sentence's end ends the paragraph.
const LONG = 70; // After which a caption cue does, in speech without punctuation.
const ENDLESS = 150;
const SENTENCE_END = /[.!?…]["”’)]*$/;

/** The position of each paragraph's first word. */
export function paragraphStarts(words) {
  const starts = [];
  words.forEach((word, at) => {
    const before = words[at - 1];
    const length = at - starts.at(-1);
    const isGiven = !before || ["paragraph", "heading"].includes(word.opens) || word.speaker !== before.speaker;
    const isDue = () =>
      (length >= SHORT && SENTENCE_END.test(before.text)) || (length >= LONG && word.opens) || length >= ENDLESS;
    if (isGiven || (word.start != null && isDue())) starts.push(at);
  });
  return starts;
}
