// Panning and zooming a drawing, by pointer and by keyboard.

const [MARGIN, KEY_STEP, ZOOM_STEP, DRAG_THRESHOLD] = [24, 60, 1.25, 4];
const [SMALLEST, READABLE, LARGEST] = [0.05, 0.7, 3];

/** @typedef {{x: number, y: number, scale: number}} Camera A scale of 0 means that none has been chosen yet. */

/**
 * @param {SVGSVGElement} frame
 * @param {SVGGElement} drawing
 * @param {{width: number, height: number}} size Of the drawing.
 * @param {Camera} camera Changed in place, so that the caller can keep it.
 */
export function viewport(frame, drawing, size, camera) {
  const pan = (dx = 0, dy = 0) => {
    camera.x += dx;
    camera.y += dy;
    drawing.setAttribute("transform", `translate(${camera.x} ${camera.y}) scale(${camera.scale})`);
  };

  /** @param {number} factor */
  function zoom(factor, x = frame.clientWidth / 2, y = frame.clientHeight / 2) {
    const ratio = Math.min(Math.max(camera.scale * factor, SMALLEST), LARGEST) / camera.scale;
    camera.scale *= ratio;
    pan((camera.x - x) * (ratio - 1), (camera.y - y) * (ratio - 1));
  }

  function fit(smallest = SMALLEST) {
    const [width, height] = [frame.clientWidth, frame.clientHeight];
    camera.scale = Math.max(smallest, Math.min(1, (width - 2 * MARGIN) / size.width, (height - 2 * MARGIN) / size.height));
    camera.x = Math.max(MARGIN, (width - size.width * camera.scale) / 2);
    camera.y = Math.max(MARGIN, (height - size.height * camera.scale) / 2);
    pan();
  }

  /** @param {Element | null} element */
  function reveal(element) {
    if (!element) return;
    const [inner, outer] = [element.getBoundingClientRect(), frame.getBoundingClientRect()];
    const dx = inner.left < outer.left || inner.right > outer.right ? outer.x + (outer.width - inner.width) / 2 - inner.x : 0;
    pan(dx, inner.top < outer.top || inner.bottom > outer.bottom ? outer.y + (outer.height - inner.height) / 2 - inner.y : 0);
  }

  const [zoomIn, zoomOut] = [() => zoom(ZOOM_STEP), () => zoom(1 / ZOOM_STEP)];
  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => pan(KEY_STEP),
    ArrowRight: () => pan(-KEY_STEP),
    ArrowUp: () => pan(0, KEY_STEP),
    ArrowDown: () => pan(0, -KEY_STEP),
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    0: fit,
  };
  frame.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  frame.addEventListener("keyup", (event) => event.key === "Tab" && reveal(drawing.querySelector(":focus")));
  frame.addEventListener("wheel", (event) => {
    event.preventDefault();
    const { x, y } = frame.getBoundingClientRect();
    if (event.deltaY) zoom(1.1 ** -Math.sign(event.deltaY), event.clientX - x, event.clientY - y);
  });

  /** @type {PointerEvent | null} */
  let held = null;
  frame.addEventListener("pointerdown", (event) => (held = event));
  frame.addEventListener("dragstart", (event) => event.preventDefault());
  frame.addEventListener("pointermove", (event) => {
    if (!held || !event.buttons) return void (held = null);
    const [dx, dy] = [event.clientX - held.clientX, event.clientY - held.clientY];
    if (!frame.hasPointerCapture(event.pointerId) && Math.hypot(dx, dy) < DRAG_THRESHOLD) return;
    // Once the pointer is captured, letting go is no click on a node.
    frame.setPointerCapture(event.pointerId);
    held = event;
    pan(dx, dy);
  });

  // The frame has no size until it is in the page.
  const observer = new ResizeObserver(() => {
    if (!frame.clientWidth) return;
    observer.disconnect();
    if (camera.scale) return pan();
    fit(READABLE);
    reveal(drawing.querySelector("[aria-current]"));
  });
  observer.observe(frame);
  return { zoomIn, zoomOut, fit };
}
