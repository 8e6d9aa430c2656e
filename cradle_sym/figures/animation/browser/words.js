// The player's labels.

const ENGLISH = {
  scene: "The motion, to scale",
  play: "Play (space)",
  pause: "Pause (space)",
  back: "One frame back (←)",
  forward: "One frame on (→)",
  previous: "Previous impact or event (Shift ←)",
  next: "Next impact or event (Shift →)",
  speed: "Speed ([ and ])",
  closer: "Zoom in (+)",
  farther: "Zoom out (−)",
  reset: "Reset the view (0)",
  time: "Time (s)",
  energy: "Energy (J)",
  total: "Total",
  kinetic: "Kinetic",
  potential: "Potential",
  place: 0, // in a film's pairs of labels
};

/** @typedef {typeof ENGLISH} Words */

/** @type {Words} */
const CHINESE = {
  scene: "按比例绘制的运动",
  play: "播放（空格）",
  pause: "暂停（空格）",
  back: "上一帧（←）",
  forward: "下一帧（→）",
  previous: "上一次碰撞或事件（Shift ←）",
  next: "下一次碰撞或事件（Shift →）",
  speed: "速度（[ 和 ]）",
  closer: "放大（+）",
  farther: "缩小（−）",
  reset: "重置视图（0）",
  time: "时间 (s)",
  energy: "能量 (J)",
  total: "总能量",
  kinetic: "动能",
  potential: "势能",
  place: 1,
};

/** @param {string} lang */
export function wordsIn(lang) {
  return lang.startsWith("zh") ? CHINESE : ENGLISH;
}
