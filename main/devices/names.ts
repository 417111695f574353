/** What one device or app can be called. */
export interface Names {
  /** Its ids and names. A part of one will do. */
  names: (string | undefined)[];
  platform?: string;
}

/** An AVD's name has underscores where Android Studio shows spaces. */
const fold = (text: string) => text.toLowerCase().replaceAll('_', ' ').trim();

/** Whether `wanted` is a whole id, and `known` another that begins with it: web-1 and web-12, or an app and its staging build. */
function isLonger(known: string, wanted: string): boolean {
  if (!known.startsWith(wanted)) return false;
  return (
    /^[a-z]\w*(\.[\w-]+){2,}$/.test(wanted) || (/[-:]\d+$/.test(wanted) && /^\d+$/.test(known.slice(wanted.length)))
  );
}

/** The candidates that a caller's `device` stands for. A whole name or a platform beats a part of a name. */
export function matchName<Candidate>(
  name: string,
  candidates: Candidate[],
  namesOf: (candidate: Candidate) => Names,
): Candidate[] {
  const wanted = fold(name);
  const folded = (candidate: Candidate) => namesOf(candidate).names.flatMap((known) => (known ? fold(known) : []));
  const exact = candidates.filter((each) => folded(each).includes(wanted) || namesOf(each).platform === wanted);
  if (exact.length) return exact;
  // An app's id, such as a1, must not be taken for a part of some serial number. A word, as in Galaxy A52, will do.
  const isLikeAppId = /^a\d+$/.test(wanted);
  const isPartOf = (known: string) =>
    (isLikeAppId ? known.split(' ') : known).includes(wanted) && !isLonger(known, wanted);
  return candidates.filter((each) => folded(each).some(isPartOf));
}
