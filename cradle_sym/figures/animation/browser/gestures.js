// The mouse and the fingers on the scene: they drag a handle, or else turn, pan and zoom.

/** @import { Pixel } from "./camera.js" */
/** @import { Handle, Stage } from "./stage.js" */
import { dot } from "./vectors.js";

/**
 * @typedef {object} Drag
 * @property {"start" | "move" | "end" | "cancel"} phase
 * @property {number} shape its place in the model's list of shapes
 * @property {number} index of the ball or the solid in that shape
 * @property {string | null} name of a point
 * @property {number[]} point where its centre is wanted, in metres
 * @property {number} time at which it was taken
 */
/**
 * @typedef {object} Host
 * @property {() => Stage | null} stage
 * @property {() => void} redraw
 * @property {() => void} resetView
 * @property {((drag: Drag) => void) | undefined} onDrag
 */

const REACH = { mouse: 12, touch: 24 }; // pixels: the least radius of a handle
const CLICK = 3; // pixels that a press may wander and still be no drag

export class Gestures {
  /** @type {Map<number, Pixel>} */
  #pointers = new Map();
  /** @type {{handle: Handle, from: Pixel, time: number, last: Drag | null} | null} */
  #held = null;

  /** @param {HTMLCanvasElement} canvas @param {Host} host @param {AbortSignal} signal */
  constructor(canvas, host, signal) {
    this.canvas = canvas;
    this.host = host;
    const options = { signal, passive: false };
    canvas.addEventListener("pointerdown", (event) => this.#press(event), options);
    canvas.addEventListener("pointermove", (event) => this.#move(event), options);
    canvas.addEventListener("pointerup", (event) => this.#lift(event, "end"), options);
    canvas.addEventListener("pointercancel", (event) => this.#lift(event, "cancel"), options);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), options);
    canvas.addEventListener("dblclick", () => host.resetView(), options);
    // A finger that has nothing to do here scrolls the page.
    /** @param {TouchEvent} event */
    const keep = (event) => {
      const camera = host.stage()?.camera;
      const used = this.#held || camera?.view.eye || camera?.moved || event.touches.length > 1;
      if (used && event.cancelable) event.preventDefault();
    };
    canvas.addEventListener("touchstart", keep, options);
  }

  /** @param {"end" | "cancel"} phase @returns {boolean} whether something was being dragged */
  letGo(phase) {
    const [last, stage] = [this.#held?.last, this.host.stage()];
    this.#held = null;
    if (!last || !stage) return false;
    this.#pointers.clear();
    stage.pointer = null;
    this.host.redraw();
    this.host.onDrag?.({ ...last, phase });
    return true;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const stage = this.host.stage();
    if (!stage || event.button) return;
    this.letGo("cancel");
    const from = this.#place(event);
    this.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, from);
    const handle = this.#pointers.size === 1 && !event.shiftKey && this.#handleAt(stage, event);
    if (handle) this.#held = { handle, from, time: stage.now.time, last: null };
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [stage, before] = [this.host.stage(), this.#pointers.get(event.pointerId)];
    if (!stage) return;
    const { camera } = stage;
    if (!before) {
      const idle = camera.view.eye || camera.moved ? "move" : "";
      this.canvas.style.cursor = this.#handleAt(stage, event) ? "grab" : idle;
      return;
    }
    const now = this.#place(event);
    const [x, y] = [now[0] - before[0], now[1] - before[1]];
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, now);
    if (this.#held) this.#drag(stage, now);
    else if (other) {
      camera.magnify(Math.max(apart(now, other), 1) / Math.max(apart(before, other), 1), other);
      const [along, span] = [[now[0] - other[0], now[1] - other[1]], apart(now, other) ** 2 || 1];
      const stretch = (x * along[0] + y * along[1]) / span;
      camera.pan((x - stretch * along[0]) / 2, (y - stretch * along[1]) / 2);
    } else if (camera.view.eye && !event.shiftKey) camera.turn(x, y);
    else if (camera.moved || event.shiftKey) camera.pan(x, y);
    this.host.redraw();
  }

  /** @param {Stage} stage @param {Pixel} to */
  #drag(stage, to) {
    const held = this.#held;
    if (!held || (!held.last && apart(to, held.from) < CLICK)) return;
    const { camera } = stage;
    const { shape, index, name, point } = held.handle;
    const wanted = camera.along(point, to[0] - held.from[0], to[1] - held.from[1]);
    const axes = camera.view.eye ? 3 : 2;
    const [common, isFirst] = [{ shape, index, name, time: held.time }, !held.last];
    stage.pointer = camera.pixel(wanted);
    held.last = { ...common, phase: "move", point: wanted.slice(0, axes) };
    if (isFirst) this.host.onDrag?.({ ...common, phase: "start", point: point.slice(0, axes) });
    this.host.onDrag?.(held.last);
  }

  /** @param {PointerEvent} event @param {"end" | "cancel"} phase */
  #lift(event, phase) {
    if (this.#pointers.delete(event.pointerId)) this.letGo(phase);
  }

  /**
   * A bare wheel scrolls the page. A touchpad's pinch comes with the control key.
   * @param {WheelEvent} event
   */
  #wheel(event) {
    if (!(event.ctrlKey || event.metaKey) || this.#held) return;
    event.preventDefault();
    const notch = Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 25);
    this.host.stage()?.camera.magnify(Math.exp(-notch / 100), this.#place(event));
    this.host.redraw();
  }

  /**
   * Of those under the pointer the foremost, or else the closest in reach.
   * @param {Stage} stage
   * @param {PointerEvent} event
   */
  #handleAt(stage, event) {
    if (!this.host.onDrag) return null;
    const { camera } = stage;
    const [at, reach] = [
      this.#place(event),
      REACH[event.pointerType === "touch" ? "touch" : "mouse"],
    ];
    const near = stage.handles().flatMap((handle) => {
      const distance = apart(camera.pixel(handle.point), at);
      const size = handle.radius * camera.scale;
      const height = distance < size ? dot(handle.point, camera.eye) : -Number.MAX_VALUE;
      return distance < Math.max(size, reach) ? [{ handle, distance, height }] : [];
    });
    return near.sort((a, b) => b.height - a.height || a.distance - b.distance)[0]?.handle ?? null;
  }

  /** @param {MouseEvent} event @returns {Pixel} */
  #place(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }
}

/** @param {Pixel} a @param {Pixel} b */
function apart(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
