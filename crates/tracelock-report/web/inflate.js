// Gzip (RFC 1952) and DEFLATE (RFC 1951). The browser's own decoder is asynchronous, and printing does not wait.

const CODE_LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const END_OF_BLOCK = 256;
const GZIP_HEADER_SIZE = 10;
const DAMAGED = "The report's data is damaged. Write the report again.";

/**
 * Maps the next bits of the input to `symbol << 4 | length`.
 * @param {Uint8Array} lengths of each symbol's code
 */
function huffmanTable(lengths) {
  const longest = Math.max(...lengths);
  const table = new Uint16Array(1 << longest);
  for (let length = 1, code = 0; length <= longest; length++, code <<= 1) {
    for (let symbol = lengths.indexOf(length); symbol >= 0; symbol = lengths.indexOf(length, symbol + 1), code++) {
      let reversed = 0;
      for (let bit = 0; bit < length; bit++) reversed |= ((code >> bit) & 1) << (length - 1 - bit);
      for (let at = reversed; at < table.length; at += 1 << length) table[at] = (symbol << 4) | length;
    }
  }
  return table;
}

class Bits {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  peek() {
    const byte = this.at >> 3;
    return (this.bytes[byte] | (this.bytes[byte + 1] << 8) | (this.bytes[byte + 2] << 16)) >> (this.at & 7);
  }

  /** @param {number} count at most 16 */
  take(count) {
    const value = this.peek() & ((1 << count) - 1);
    this.at += count;
    return value;
  }

  /** @param {Uint16Array} table */
  symbol(table) {
    const entry = table[this.peek() & (table.length - 1)];
    if (!entry || this.at >> 3 >= this.bytes.length) throw new Error(DAMAGED);
    this.at += entry & 15;
    return entry >> 4;
  }

  /**
   * A length or a distance. After every `2 ** step` codes, one more extra bit follows the code.
   * @param {number} code
   * @param {number} step
   */
  ranged(code, step) {
    const extra = (code >> step) - 1;
    return extra <= 0 ? code : (((1 << step) | (code & ((1 << step) - 1))) << extra) + this.take(extra);
  }
}

const fixedLengths = () => [
  new Uint8Array(288).fill(8).fill(9, 144, 256).fill(7, 256, 280),
  new Uint8Array(30).fill(5),
];

/** @param {Bits} bits */
function dynamicLengths(bits) {
  const [literals, distances, listed] = [bits.take(5) + 257, bits.take(5) + 1, bits.take(4) + 4];
  const ofLengths = new Uint8Array(CODE_LENGTH_ORDER.length);
  for (const symbol of CODE_LENGTH_ORDER.slice(0, listed)) ofLengths[symbol] = bits.take(3);
  const [table, lengths] = [huffmanTable(ofLengths), new Uint8Array(literals + distances)];
  for (let at = 0; at < lengths.length;) {
    const symbol = bits.symbol(table);
    if (symbol < 16) lengths[at++] = symbol;
    else if (symbol === 16) lengths.fill(lengths[at - 1], at, (at += 3 + bits.take(2)));
    else at += symbol === 17 ? 3 + bits.take(3) : 11 + bits.take(7);
  }
  return [lengths.subarray(0, literals), lengths.subarray(literals)];
}

/** @param {Uint8Array} packed one gzip member, without optional header fields */
export function gunzip(packed) {
  const size = new DataView(packed.buffer, packed.byteOffset).getUint32(packed.length - 4, true);
  const [bits, output] = [new Bits(packed.subarray(GZIP_HEADER_SIZE)), new Uint8Array(size)];
  let end = 0;
  for (let isLast = 0; !isLast;) {
    isLast = bits.take(1);
    const type = bits.take(2);
    if (type === 0) {
      bits.take(-bits.at & 7);
      const [length, complement] = [bits.take(16), bits.take(16)];
      if ((length ^ complement) !== 0xffff) throw new Error(DAMAGED);
      for (let left = length; left; left--) output[end++] = bits.take(8);
      continue;
    }
    const [literals, distances] = (type === 1 ? fixedLengths() : dynamicLengths(bits)).map(huffmanTable);
    for (let symbol; (symbol = bits.symbol(literals)) !== END_OF_BLOCK;) {
      if (symbol < END_OF_BLOCK) {
        output[end++] = symbol;
        continue;
      }
      const stop = end + (symbol === 285 ? 258 : 3 + bits.ranged(symbol - 257, 2));
      const distance = 1 + bits.ranged(bits.symbol(distances), 1);
      for (; end < stop; end++) output[end] = output[end - distance];
    }
  }
  if (end !== size) throw new Error(DAMAGED);
  return output;
}
