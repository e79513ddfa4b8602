// Breaking a transcript's words into short paragraphs that are easy to follow.

const SHORT = 35; // Words, after which a sentence's end ends the paragraph.
const LONG = 70; // After which a caption cue does, in speech without punctuation.
const ENDLESS = 150;
const LINE = 45; // More than this is no sentence.
const SENTENCE_END = /[.!?…]["”’)]*$/;

/** The sentence around a word or, in speech without punctuation, its caption cue. */
export function lineAround(words, at) {
  const reach = (isEdge) => {
    let [first, end] = [at, at + 1];
    while (first > 0 && at - first < LINE && !isEdge(first)) first--;
    while (end < words.length && end - at < LINE && !isEdge(end)) end++;
    return [first, end];
  };
  const opensSentence = (next) => SENTENCE_END.test(words[next - 1].text) || (words[next].opens ?? "cue") !== "cue";
  const [first, end] = reach(opensSentence);
  return end - first < LINE ? [first, end] : reach((next) => opensSentence(next) || words[next].opens);
}

/** The position of each paragraph's first word. */
export function paragraphStarts(words) {
  const starts = [];
  words.forEach((word, at) => {
    const before = words[at - 1];
    const length = at - starts.at(-1);
    const isGiven = !before || ["paragraph", "heading", "slide"].includes(word.opens) || word.speaker !== before.speaker;
    const isDue = () =>
      (length >= SHORT && SENTENCE_END.test(before.text)) || (length >= LONG && word.opens) || length >= ENDLESS;
    if (isGiven || (word.start != null && isDue())) starts.push(at);
  });
  return starts;
}
