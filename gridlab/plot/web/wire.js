/** Reads what `plot/wire.py` packs. */

const ARRAYS = { u8: Uint8Array, i32: Int32Array, f64: Float64Array };

/**
 * @param {Uint8Array} bytes
 * @returns {any}
 */
export function unpack(bytes) {
  const body = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);

  /**
   * @param {any} value
   * @returns {any}
   */
  function revive(value) {
    if (value === null || typeof value !== "object") return value;
    if ("$packed" in value) return unpack(revive(value.$packed));
    if (!("$array" in value)) {
      for (const key of Object.keys(value)) value[key] = revive(value[key]);
      return value;
    }
    // The bytes may lie at any offset, and a typed array needs them aligned: hence the copy.
    const { buffer } = bytes.slice(body + value.start, body + value.end);
    const flat = new ARRAYS[/** @type {keyof typeof ARRAYS} */ (value.$array)](buffer);
    const [rows, columns] = value.shape;
    if (columns === undefined) return flat;
    return Array.from({ length: rows }, (_, i) => flat.subarray(i * columns, (i + 1) * columns));
  }

  return revive(JSON.parse(new TextDecoder().decode(bytes.subarray(4, body))));
}
