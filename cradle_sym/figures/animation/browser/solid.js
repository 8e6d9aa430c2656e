// One solid in space, with its axes, its trail, its floor, and the lines and balls about it.

/** @import { Shape, Solid } from "./film.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Moment } from "./track.js" */
/** @import { Vector } from "./vectors.js" */
import { Convex, dimmed, split } from "./convex.js";
import { ofKind } from "./film.js";
import { drawGrid, shadowOn } from "./floors.js";
import { COLOURS } from "./pen.js";
import { drawLines, segments } from "./plane.js";
import { dot, length, minus, rotation, scaled } from "./vectors.js";

const AXIS_COLOURS = [COLOURS.vermilion, COLOURS.green, COLOURS.blue];

/**
 * @param {Pen} pen
 * @param {Solid} solid
 * @param {Shape[]} shapes
 * @param {Moment} now
 * @param {number} step
 */
export function drawSolid(pen, solid, shapes, now, step) {
  const turn = rotation(solid.turn.map((column) => now.value(column)));
  const body = new Convex(solid.outline, now.point(solid.centre), turn);
  for (const floor of ofKind(shapes, "floor")) {
    for (const face of body.faces) {
      const shadow = face.map((corner) => shadowOn(floor, body.corners[corner]));
      pen.polygon(shadow, "#dbdbdb", "#dbdbdb");
    }
    drawGrid(pen, floor, pen.camera.view.follows ? body.centre : null);
  }
  const lee = body.lee(pen.camera.eye);
  const path = solid.traced ? now.trail(solid.traced, solid.trail * step) : [];
  const trail = shortened(path, solid.longestTrail);

  /** @param {"inside" | "outside"} part of the lee */
  function drawSurroundings(part) {
    /** @param {Vector[]} path */
    const shown = (path) => split(path, lee)[part];
    /** @param {Vector} point */
    const isShown = (point) => shown([point, point]).length > 0;
    for (const [i, stick] of solid.sticks.entries()) {
      const isAxis = solid.traced && i < 3;
      const colour = isAxis ? AXIS_COLOURS[i] : COLOURS.frame;
      pen.lines(shown(stick.map((end) => body.placed(end))), colour, 3);
      const place = body.placed(scaled(stick[1], 1.14));
      if (isAxis && isShown(place)) {
        pen.text("xyz"[i], pen.camera.pixel(place), "#111", "center", "italic 15px");
      }
    }
    pen.trail(trail, COLOURS.purple, shown);
    for (const lines of ofKind(shapes, "lines")) {
      drawLines(pen, lines, segments(lines, now).flatMap(shown));
    }
    for (const place of solid.dots.map((point) => body.placed(point)).filter(isShown)) {
      pen.disc(pen.camera.pixel(place), 3, COLOURS.frame);
    }
    for (const { centres, radii, marked } of ofKind(shapes, "balls")) {
      const places = centres.map((centre) => now.point(centre));
      const depth = places.map((place) => dot(place, pen.camera.eye));
      for (const i of [...places.keys()].sort((a, b) => depth[a] - depth[b])) {
        if (isShown(places[i])) pen.ball(places[i], radii[i], marked[i]);
      }
    }
  }

  drawSurroundings("inside");
  body.draw(pen, (face, light) => dimmed(solid.paints[face], 0.8 + 0.2 * light), COLOURS.frame);
  drawSurroundings("outside");
}

/** @param {Vector[]} path @param {number} longest */
function shortened(path, longest) {
  let left = longest;
  return path.filter((point, i) => {
    if (i) left -= length(minus(point, path[i - 1]));
    return left >= 0;
  });
}
