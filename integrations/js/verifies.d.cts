/**
 * Records that the running test verifies a requirement. Call it first, so that a failure carries the id too.
 *
 * @param t The context that node:test passes to the test.
 * @param id One id, with no comma or whitespace.
 * @param level The verification level that the test provides, such as `sil`.
 * @throws If the id is malformed (RR-E104), or the test already has another (RR-E101).
 */
declare function verifies(t: { diagnostic(message: string): void }, id: string, level?: string): void;

declare namespace verifies {
  export { verifies };
}

export = verifies;
