// Numbers as the app writes them.

const NOISE = 1e-12; // what is smaller is a rounding error
const USUAL_DIGITS = 3;
const MOST_DIGITS = 8;
const GROUPED = new Intl.NumberFormat('en');

export function whole(value) {
  return GROUPED.format(value);
}

// `extra` is the number of digits beyond the usual ones.
export function percent(value, extra = 0) {
  return `${(100 * value).toFixed(extra)}%`;
}

export function number(value, extra = 0) {
  if (value === null || Number.isNaN(value)) return '–';
  const size = Math.abs(value);
  if (size < NOISE) return '0';
  const digits =
    size >= 100 ? {maximumFractionDigits: extra} : {maximumSignificantDigits: USUAL_DIGITS + extra};
  const text =
    size >= 1e12 || size < 1e-7
      ? value.toExponential(1 + extra)
      : value.toLocaleString('en', {...digits, useGrouping: size >= 1e4});
  return text.replaceAll('-', '−');
}

// Writes values that stand side by side, with enough digits that those which differ look different.
export function apart(values, write = number) {
  const texts = extra => values.map(value => write(value, extra)),
    kinds = extra => new Set(texts(extra)).size,
    most = MOST_DIGITS - USUAL_DIGITS;
  let extra = 0;
  while (kinds(extra) < kinds(most)) extra += 1;
  return texts(extra);
}
