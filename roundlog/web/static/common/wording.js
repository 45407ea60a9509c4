// Small turns of phrase.

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A field's or an option's name as a label. @param {string} name */
export function label(name) {
  if (/^d\d+$/.test(name)) return name;
  return capital(name.replaceAll("_", " ")).replace(/\b(hp|ac|cr|dc)\b/gi, (short) => short.toUpperCase());
}

/** @param {number} count @param {string} one @param {string} [many] */
export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en-GB")} ${count === 1 ? one : many}`;
}

/** @param {string[]} names @param {number} [most] */
export function listed(names, most = 4) {
  const shown =
    names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/** @param {number} number */
export function signed(number) {
  return `${number < 0 ? "−" : "+"}${Math.abs(number)}`;
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}
