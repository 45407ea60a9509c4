// SHA-256 (FIPS 180-4) and HMAC (RFC 2104). A page served over plain HTTP has no `crypto.subtle`.

const BLOCK = 64;
const PRIMES = Array.from({ length: 310 }, (_, n) => n + 2).filter(
  (n, _, all) => !all.some((factor) => factor < n && n % factor === 0),
);
const fraction = (/** @type {number} */ root) => ((root % 1) * 2 ** 32) | 0;
const START = PRIMES.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));
const ROUNDS = PRIMES.map((prime) => fraction(Math.cbrt(prime)));
const turn = (/** @type {number} */ word, /** @type {number} */ by) => (word >>> by) | (word << (32 - by));

/** @param {Uint8Array | string} message */
export function sha256(message) {
  const bytes = bytesOf(message);
  const padded = new Uint8Array(BLOCK * Math.ceil((bytes.length + 9) / BLOCK));
  const input = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  input.setBigUint64(padded.length - 8, BigInt(8 * bytes.length));

  const [state, words] = [Int32Array.from(START), new Int32Array(ROUNDS.length)];
  for (let start = 0; start < padded.length; start += BLOCK) {
    let [a, b, c, d, e, f, g, h] = state;
    ROUNDS.forEach((constant, n) => {
      const [x, y] = [words[n - 15], words[n - 2]];
      words[n] =
        n < 16
          ? input.getInt32(start + 4 * n)
          : words[n - 16] +
            (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) +
            words[n - 7] +
            (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10));
      const first = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + constant + words[n];
      const second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
    });
    [a, b, c, d, e, f, g, h].forEach((word, n) => (state[n] += word));
  }
  const digest = new DataView(new ArrayBuffer(32));
  state.forEach((word, n) => digest.setInt32(4 * n, word));
  return new Uint8Array(digest.buffer);
}

/** @param {Uint8Array} key @param {string} message */
export function hmac(key, message) {
  const block = new Uint8Array(BLOCK);
  block.set(key.length > BLOCK ? sha256(key) : key);
  const keyed = (/** @type {number} */ pad, /** @type {Uint8Array} */ rest) =>
    sha256(Uint8Array.of(...block.map((byte) => byte ^ pad), ...rest));
  return keyed(0x5c, keyed(0x36, bytesOf(message)));
}

/** @param {Uint8Array} bytes */
export function toHex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string} hex */
export function fromHex(hex) {
  return Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

/** @param {Uint8Array | string} message */
function bytesOf(message) {
  return typeof message === "string" ? new TextEncoder().encode(message) : message;
}
