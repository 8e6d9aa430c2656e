// Many solids in space, with their floors and joints.

/** @import { Crowd, Shape } from "./film.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Moment } from "./track.js" */
import { Convex, dimmed } from "./convex.js";
import { paintingOrder } from "./depth.js";
import { ofKind } from "./film.js";
import { drawRoom } from "./floors.js";
import { COLOURS } from "./pen.js";
import { segments } from "./plane.js";
import { rotation } from "./vectors.js";

const FIXED = "#d9d9d9";
const SEE_THROUGH = 0.4;
const LEVELS = 24; // of light

/** @param {Pen} pen @param {Crowd} crowd @param {Shape[]} shapes @param {Moment} now */
export function drawCrowd(pen, crowd, shapes, now) {
  const { view } = pen.camera;
  if (view.room) drawRoom(pen, ofKind(shapes, "floor"), view.room);
  const solids = crowd.centres.map((centre, i) => {
    const turn = rotation(crowd.turns[i].map((column) => now.value(column)));
    return new Convex(crowd.outlines[crowd.outlineOf[i]], now.point(centre), turn);
  });
  const shades = [...crowd.paints, FIXED].map((paint) =>
    Array.from({ length: LEVELS + 1 }, (_, i) => dimmed(paint, 0.55 + (0.45 * i) / LEVELS)),
  );
  /** @param {number} i */
  function draw(i) {
    const own = shades[i < crowd.moving ? i % crowd.paints.length : crowd.paints.length];
    solids[i].draw(pen, (_, light) => own[Math.round(light * LEVELS)], "#3a3a3a");
  }

  // A fixed solid lets the bodies behind it show, as a bin's wall must: so it is painted under
  // them all, and then again, faintly, in its turn.
  const order = paintingOrder(solids, pen.camera);
  order.filter((i) => i >= crowd.moving).forEach(draw);
  for (const lines of ofKind(shapes, "lines")) pen.lines(segments(lines, now), COLOURS.frame, 1.4);
  for (const i of order) {
    if (i < crowd.moving) draw(i);
    else pen.faintly(SEE_THROUGH, () => draw(i));
  }
}
