const NOTHING = "–";
const MINUS = "−";

// Making a format takes far longer than using one, and a board has thousands of figures.
const byDigits: Intl.NumberFormat[] = [];
const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

function fixed(value: number, digits: number): string {
  byDigits[digits] ??= new Intl.NumberFormat("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return byDigits[digits].format(value);
}

export function count(value: number | null): string {
  return value === null ? NOTHING : fixed(value, 0);
}

/** With no more digits than it has, and at most three. */
export function decimal(value: number): string {
  return threeDigits.format(value);
}

/** An unknown price is "unpriced", and a small one is never rounded to nothing. */
export function usd(value: number | null): string {
  if (value === null) return "unpriced";
  if (value > 0 && value < 0.0001) return "<$0.0001";
  return `$${fixed(value, value > 0 && value < 0.01 ? 4 : 2)}`;
}

/** A fraction in hundredths, with no unit: 0.516 is "51.6". */
export function points(fraction: number | null, digits = 1): string {
  return fraction === null ? NOTHING : fixed(fraction * 100, digits);
}

export function percent(fraction: number | null, digits = 1): string {
  return fraction === null ? NOTHING : `${points(fraction, digits)}%`;
}

/** A difference of fractions, in hundredths and with its sign: "+12.9". */
export function signedPoints(fraction: number | null, digits = 1): string {
  if (fraction === null) return NOTHING;
  const size = points(Math.abs(fraction), digits);
  if (Number(size) === 0) return size;
  return `${fraction < 0 ? MINUS : "+"}${size}`;
}

export function signedPercent(fraction: number | null, digits = 1): string {
  return fraction === null ? NOTHING : `${signedPoints(fraction, digits)}%`;
}

export function interval([low, high]: [number, number]): string {
  return `${points(low)}–${points(high)}`;
}

export function pValue(p: number | null): string {
  if (p === null) return NOTHING;
  return p < 0.0001 ? "<0.0001" : fixed(p, 4);
}

export function duration(milliseconds: number | null): string {
  if (milliseconds === null) return NOTHING;
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 9950) return `${fixed(milliseconds / 1000, 1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export function tokens(value: number | null): string {
  return value === null ? NOTHING : compact.format(value).replace("K", "k");
}

/** In UTC, so that the server, a cached page and every browser agree. */
export function dateTime(value: Date | string): string {
  return `${new Date(value).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

export function byteSize(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
