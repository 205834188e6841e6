// @ts-check
// Unpacks what packing.py packs: JSON, with its long lists of whole numbers beside it as bytes.

/** @type {Record<number, Int8ArrayConstructor | Int16ArrayConstructor | Int32ArrayConstructor>} */
const NARROW = { 1: Int8Array, 2: Int16Array, 4: Int32Array };

/**
 * @param {Uint8Array} packed
 * @returns {any}
 */
export function unpack(packed) {
  const view = new DataView(packed.buffer, packed.byteOffset, packed.length);
  const end = 4 + view.getUint32(0, true);
  const columns = new Map();

  /** @param {[number, number, number, boolean]} place */
  function column([offset, length, width, isLarge]) {
    let next = end + offset + length * width;
    // Copied, because a typed array must begin at a multiple of its width.
    const steps = new NARROW[width](Uint8Array.prototype.slice.call(packed, end + offset, next).buffer);
    const values = isLarge ? new Float64Array(length) : new Int32Array(length);
    const lowest = -(2 ** (8 * width - 1));
    for (let i = 0, value = 0; i < length; i++) {
      value += steps[i] === lowest ? view.getFloat64(next, true) : steps[i];
      if (steps[i] === lowest) next += 8;
      values[i] = value;
    }
    return values;
  }

  /** @param {any} data */
  function withColumns(data) {
    if (data === null || typeof data !== "object") return data;
    if (!data.column) {
      for (const key of Object.keys(data)) data[key] = withColumns(data[key]);
      return data;
    }
    const key = data.column.join();
    if (!columns.has(key)) columns.set(key, column(data.column));
    return columns.get(key);
  }

  return withColumns(JSON.parse(new TextDecoder().decode(packed.subarray(4, end))));
}
