// One profile for each configuration of the product.

const common = { paths: ["tests/features"], import: ["tests/features/steps.js"] };
const rig = "TE-BENCH-001";

export default {};
export const base = { ...common, tags: "not @rain-closing", worldParameters: { rig, rainClosing: false } };
export const comfort = { ...common, worldParameters: { rig, rainClosing: true } };
