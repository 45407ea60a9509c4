// The app’s own addresses. What follows the `#` names the page.

/** @param {Record<string, string>} address */
export function hrefOf(address) {
  return `#${new URLSearchParams(address)}`;
}

/** @param {Record<string, string>} address */
export function goTo(address) {
  location.hash = hrefOf(address);
}
