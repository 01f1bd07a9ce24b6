/** The setting `redact`, as it is typed and as it is saved. */

export type Choices = { detectors: string[]; patterns: string };

export const DETECTORS = {
  secrets: ["Secrets", "API keys, tokens, private keys and passwords"],
  email: ["Emails", "Email addresses"],
  phone: ["Phones", "Phone numbers. Bare digits count only after a label"],
  card: ["Cards", "Payment card numbers"],
};

const isDetector = (choice: string) => Object.hasOwn(DETECTORS, choice);

export function choicesOf(redact: string[]): Choices {
  // A pattern that was saved by a program may hold a line break, which means the same when it is spelt out.
  const patterns = redact
    .filter((each) => !isDetector(each))
    .map((each) => each.replaceAll("\n", "\\n").replaceAll("\r", "\\r"));
  return { detectors: redact.filter(isDetector), patterns: patterns.join("\n") };
}

/** A space at the end of a line cannot be seen, and would let values through. One that is `saved` is meant. */
export function redactOf({ detectors, patterns }: Choices, saved: string[]): string[] {
  const lines = patterns.split("\n").map((line) => (saved.includes(line) ? line : line.trim()));
  return [...detectors, ...lines.filter(Boolean)];
}
