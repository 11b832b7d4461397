const FRESH_MS = 5000;

/**
 * @rr(REQ-5)
 * @param {number} celsius
 * @param {number} ageMs
 * @returns {string}
 */
export function shown(celsius, ageMs) {
  return ageMs > FRESH_MS ? "--.- °C" : `${celsius.toFixed(1)} °C`;
}
